"""Made-up source code, terminal sessions and settings."""

import re

from rubricator.learn.generate.dice import Dice

# Each %n becomes a name, %N one in capitals, %d a number and %c a few words. A tab is one level of indent.
_SNIPPETS = (
    (
        "def %n(%n, %n=%d):\n\t# %c\n\t%n = %d\n\tfor %n in %n:\n\t\tif %n[%d] > %d:\n\t\t\t%n += %n\n\treturn %n",
        "import %n\nfrom %n import %n",
        'class %N:\n\t"""%c."""\n\n\tdef %n(self):\n\t\tself.%n = "%n"  # %c\n\t\tpass',
        "# %c\n# %c\n%n = %n.%n(%d)\nprint(%n)",
    ),
    (
        "#include <%n.h>\n#define %N %d",
        "int %n(char *%n)\n{\n\tint %n = %d;    /* %c */\n\twhile (%n < %d) {\n\t\t%n(%n);\n\t}\n\treturn %d;\n}",
        "/*\n * %c\n * %c.\n */\nstruct %n {\n\tlong   %n;\n\tchar   %n[%d];\n};",
        "// %c\nfunction %n(%n) {\n\tconst %n = %n.%n();\n\tif (!%n) {\n\t\treturn;\n\t} else {\n\t\t%n++;\n\t}\n}",
    ),
    (
        "$ %n --%n %n.txt\n%c\n$ cd /%n/%n",
        "%n install %n",
        "# %c\nexport %N=/%n/%n\n%n -f %n | %n > %n.log",
        ">>> %n(%d)\n%d\n>>> %n.%n\n'%n'",
    ),
    (
        "SELECT %n, COUNT(*) AS %n\n\tFROM %n\n\tWHERE %n = %d\n\tGROUP BY %n;",
        "-- %c\nCREATE TABLE %n (\n\t%n    INTEGER NOT NULL,\n\t%n    VARCHAR(%d)\n);",
    ),
    (
        '{\n\t"%n": "%c",\n\t"%n": [%d, %d],\n\t"%n": {\n\t\t"%n": true\n\t}\n}',
        '<%n id="%d">\n\t<%n>%c</%n>\n\t<%n %n="%n"/>\n</%n>',
    ),
    ("# %c\n%n:\n\t%n: %d\n\t%n:\n\t\t- %n\n\t\t- %n", "[%n]\n%n = %d\n%n = /%n/%n\n; %c\n%n = yes"),
)
_NAMES = (
    "count total item node path name value index size buffer result user file data config key list row state host port "
    "parse read write open load run make get set next i n x"
).split()
_FIELD = re.compile("%[nNdc]")


def program(dice: Dice, sentence: str, snippets: int, indent: int) -> list[str]:
    """The lines of that many snippets in one language. Comments take their words from the `sentence`."""
    words = sentence.rstrip(".").split()

    def fill(field: re.Match[str]) -> str:
        if field[0] == "%d":
            return str(dice.pick(0, 1, 2, dice.randint(3, 999)))
        if field[0] == "%c":
            start = dice.randrange(len(words))
            return " ".join(words[start : start + dice.randint(2, 6)])
        name = "_".join(dice.choices(_NAMES, k=dice.pick(1, 1, 2)))
        return name.upper() if field[0] == "%N" else name

    text = dice.pick("\n\n", "\n\n", "\n\n\n").join(dice.choices(dice.choice(_SNIPPETS), k=snippets))
    return _FIELD.sub(fill, text).expandtabs(indent).split("\n")
