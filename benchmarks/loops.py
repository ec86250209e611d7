"""What a model that is stuck may write over and over."""

LOOPS = [
    *["[", "(", "{", "]", "[[", "((1", "[1,", "[1,0,2],", "[[1,0,2]]", "[ # ", "[/*", "[[1,0,2],x"],
    *["moves = [", "moves = [[1,0,2]]\n", "<think>", "</think>", "<think></think>x", "<answer>"],
    *["Answer:", "Answer\n", "answer ", "\\boxed{", "\\frac{", "\\text{", "\\", "impossible "],
    *["1", "1+", "1 ", "1,0,2\n", "1,0,2;", "1+2+3+4\n", "1 + 2 = 3\n", "-", "*", " ", "\n", "."],
    *["Move disk 1 from 0 to 2 ", "Move ", "first ", "A", "A\n", "ABCD\n", "A B ", "h1. ABCD\n"],
    *["|", "word ", "Two words.\n\n", "Passage:\n", "…", "[1,0,2] ", "A_1 ", "`", "...\n"],
    *["[[1 /*", "[[1, # x\n", "A_1 returns. ", "[[1,0,2]] if ", "1,A_1\n"],
    *["~~1 ", "~~1~~ ", "<del>", "- - 1\n", "- to: 1\n  from: 1\n"],
    *["1,0,2\n1,0,2\n\nSee [1,0,2]\n", "\nSee [1,0,2]\n"],
    *["Wait, let me check. ", "A ", "<", "答案：", "[1, 0, 2], ", "[1, 0, 2]\n"],
    *["Move disk 1 from peg 0 to peg 2\n", "Answer: ", "Answer: impossible\n"],
    *["\\frac{1}{2} + ", "1 + ", "35 + 9\n", "4 + 7 + 8 + 8 = 27\n", "B A T\n", "h1. BAT\n"],
    *["| a | b |\n", "[[1 <!--"],
]


def repeated(loop: str, size: int) -> str:
    """About `size` bytes of it."""
    return loop * (size // len(loop.encode()))
