# name: Sample Script
# login: perfect_plain_script
# lecture: 1
# lab section: 305
"""The game, with no functions and no main guard."""
from game_board import GameBoard

print("Welcome! How tall should the board be?")
tall = int(input())
print("And how wide?")
wide = int(input())
game = GameBoard(tall, wide)
game.print()
while not game.solved() and game.move_still_possible():
    print("Which row next?")
    y = int(input())
    print("Which column?")
    x = int(input())
    if game.valid_destination(y, x):
        game.move_knight(y, x)
        print("Moving to", y, x, end=": ")
        game.print()
    else:
        print("Sorry, no.")
print("Here is how it ended:")
game.print()
if game.solved():
    print("You win!")
    exit()
print("You lose.")
