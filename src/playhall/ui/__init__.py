"""The elements that a `@game.render` function builds its view from."""

from playhall.core.declare.render import Element
from playhall.ui.content import Pick
from playhall.ui.controls import Button, Component, Form, Image
from playhall.ui.layout import Badge, Column, Felt, Heading, Panel, Prompt, Row, Sidebar, Text
from playhall.ui.people import Chat, Countdown, PlayAgain, Player, Poll, Scoreboard, Turn
from playhall.ui.table import Card, Cell, Die, Grid, Hand, Piece, Shape, Suit

__all__ = [
    "Badge",
    "Button",
    "Card",
    "Cell",
    "Chat",
    "Column",
    "Component",
    "Countdown",
    "Die",
    "Element",
    "Felt",
    "Form",
    "Grid",
    "Hand",
    "Heading",
    "Image",
    "Panel",
    "Pick",
    "Piece",
    "PlayAgain",
    "Player",
    "Poll",
    "Prompt",
    "Row",
    "Scoreboard",
    "Shape",
    "Sidebar",
    "Suit",
    "Text",
    "Turn",
]
