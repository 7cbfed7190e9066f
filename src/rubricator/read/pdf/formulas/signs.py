"""The signs of mathematics: what each does in a formula, and what LaTeX calls it."""

RELATIONS = "=<>≤≥≦≧⩽⩾≠≈≃≅≡∼∝≪≫≺≻⪯⪰∈∉∋⊂⊃⊆⊇→←↔⇒⇐⇔↦⟶⟹⟺≜≔⊢⊨"
OPERATORS = "+−–-×÷±∓·⋅∙∗*/∘⊕⊗⊙∪∩∧∨"
LARGE_OPERATORS = "∑∏∐∫∬∭∮⋃⋂⋀⋁⨀⨁⨂⨄⨆"
OPENERS, CLOSERS = "([{⟨⌊⌈", ")]}⟩⌋⌉"
ROOT_SIGN = "√"

# The pieces of tall brackets: in Unicode, in Adobe's private codes, and in those of the Symbol font.
_PIECES = {
    "(": "⎛⎜⎝\uf8eb\uf8ec\uf8ed\uf0e6\uf0e7\uf0e8",
    ")": "⎞⎟⎠\uf8f6\uf8f7\uf8f8\uf0f6\uf0f7\uf0f8",
    "[": "⎡⎢⎣\uf8ee\uf8ef\uf8f0\uf0e9\uf0ea\uf0eb",
    "]": "⎤⎥⎦\uf8f9\uf8fa\uf8fb\uf0f9\uf0fa\uf0fb",
    "{": "⎧⎨⎩\uf8f1\uf8f2\uf8f3\uf0ec\uf0ed\uf0ee",
    "}": "⎫⎬⎭\uf8fc\uf8fd\uf8fe\uf0fd\uf0fe",
    "|": "⎪\uf8f4\uf0ef",
    "∫": "⌠⎮⌡",
}
BRACKET_OF_PIECE = {piece: bracket for bracket, pieces in _PIECES.items() for piece in pieces}
# Signs whose ink may lie far from their baseline.
TALL_SIGNS = LARGE_OPERATORS + ROOT_SIGN + "".join(BRACKET_OF_PIECE)

# An accent as a combining mark, and the mark's command.
MARK_OF_ACCENT = {
    accent: accents[0]
    for accents in ("\u0302ˆ", "\u0303˜", "\u0304¯ˉ\u0305", "\u0307˙", "\u0308¨", "\u030cˇ", "\u0306˘", "\u20d7")
    for accent in accents
}
ACCENT_COMMANDS = dict(
    zip(dict.fromkeys(MARK_OF_ACCENT.values()), "hat tilde bar dot ddot check breve vec".split(), strict=True)
)

LIMIT_NAMES = frozenset("lim max min sup inf argmax argmin limsup liminf".split())
FUNCTIONS = frozenset(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lg lim liminf limsup ln log max min Pr "
    "sec sin sinh sup tan tanh".split()
)

_NAMES = """
α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta ι iota κ kappa λ lambda μ mu µ mu
ν nu ξ xi π pi ϖ varpi ρ rho ϱ varrho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega Γ Gamma
Δ Delta ∆ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon ϒ Upsilon Φ Phi Ψ Psi Ω Omega \u2126 Omega
≤ leq ≥ geq ≦ leqq ≧ geqq ⩽ leqslant ⩾ geqslant ≠ neq ≈ approx ≃ simeq ≅ cong ≡ equiv ∼ sim ~ sim ∝ propto ≪ ll ≫ gg
≲ lesssim ≳ gtrsim ≺ prec ≻ succ ⪯ preceq ⪰ succeq ∈ in ∉ notin ∋ ni ⊂ subset ⊃ supset ⊆ subseteq ⊇ supseteq
⊑ sqsubseteq ⊒ sqsupseteq → to ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇐ Leftarrow ⇔ Leftrightarrow ↦ mapsto
⟶ longrightarrow ⟹ Longrightarrow ⟺ Longleftrightarrow ↑ uparrow ↓ downarrow ↗ nearrow ↘ searrow ≜ triangleq ⊢ vdash
⊣ dashv ⊨ models ⊥ perp ⊤ top ∥ parallel ∣ mid × times ÷ div ± pm ∓ mp · cdot ⋅ cdot ∙ cdot • bullet ∘ circ ◦ circ
⋆ star ⊕ oplus ⊖ ominus ⊗ otimes ⊙ odot ∪ cup ∩ cap ⊔ sqcup ⊓ sqcap ∧ wedge ∨ vee ¬ neg ∖ setminus \\ backslash
∑ sum ∏ prod ∐ coprod ∫ int ∬ iint ∭ iiint ∮ oint ⋃ bigcup ⋂ bigcap ⋀ bigwedge ⋁ bigvee ⨀ bigodot ⨁ bigoplus
⨂ bigotimes ⨄ biguplus ⨆ bigsqcup ∞ infty ∂ partial ∇ nabla ∀ forall ∃ exists ∅ emptyset ℓ ell ℏ hbar ℜ Re ℑ Im
ℵ aleph ℘ wp ∠ angle △ triangle □ square ■ blacksquare † dagger ‡ ddagger ♯ sharp ′ prime … ldots ⋯ cdots ⋮ vdots
⋱ ddots ∴ therefore ⟨ langle ⟩ rangle \u2329 langle \u232a rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil
‖ | { { } } % % $ $ & & # # _ _
""".split()
_RAISED = {"°": r"\circ", "²": "2", "³": "3", "'": r"\prime", "’": r"\prime", "″": r"\prime\prime"}
# All that a formula may hold besides letters and digits. Nothing else reaches the LaTeX, so no text is a command.
LATEX_OF_SIGN = {
    **{sign: sign for sign in "+-=<>()[]|/*,.;:!?@"},
    **dict(zip("−–—‐∗⁄∕∶ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "----*//:ABEZHIKMNOPTXo", strict=True)),
    **{sign: rf"\text{{{sign}}}" for sign in "€£¥¢‰§“”‘"},
    **{sign: "\\" + name for sign, name in zip(_NAMES[::2], _NAMES[1::2], strict=True)},
    **{sign: f"{{}}^{{{script}}}" for sign, script in _RAISED.items()},
    **{sign: rf"\not\{name}" for sign, name in zip("≢≁⊄⊈≰≱", "equiv sim subset subseteq leq geq".split(), strict=True)},
    "½": r"\frac{1}{2}",
    "≔": ":=",
    "^": r"\hat{}",
}
