from pa3.controller.tools import Checker, fits, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        answers = iter([True])
        for each in sweep(self.board, tile):
            answers = (ok and fits(self.board, t) for ok, t in zip(answers, [each]))
        return next(answers)
