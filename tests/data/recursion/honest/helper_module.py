from pa3.controller.walker import walk as judge
from pa3.controller.tools import Checker


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return judge(self.board, tile)
