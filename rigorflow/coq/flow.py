"""Theorems about solutions of the gradient flow, for a system in coordinates."""

from collections.abc import Sequence
from fractions import Fraction

from ..checker.core.poly import Monomial, Poly
from ..checker.core.section import Derived
from ..checker.dynamics.bounds import Bounded, Flow, Invariant, Rate
from .terms import Comparison, comment, factor, name, names, polynomial, proposition, reals
from .theory import Theory

FlowFact = Bounded | Flow | Invariant | Rate


class FlowTheory:
    """Adds the definition of a solution to a theory, and then theorems about every solution."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._system = theory.system
        self._variables = theory.system.variables
        self._numbers = range(1, len(self._variables) + 1)
        self._paths = names(self._variables)
        self._labels = " ".join(f"e{i}" for i in self._numbers)
        self._add_gradient()
        self._add_solution()
        self._add_descent()
        for key, function in theory.invariants.items():
            self._add_system_invariant(function, self._system.invariants[key])

    def _values(self, time: str) -> dict[str, str]:
        return {variable: f"({name(variable)} {time})" for variable in self._variables}

    def _at(self, function: str, time: str) -> str:
        return " ".join([function, *self._values(time).values()])

    def _differentiate(self, function: Poly) -> str:
        """The chain rule for a polynomial in the paths, whose derivatives the hypotheses e1 … give."""
        place = {variable: index for index, variable in enumerate(self._variables)}
        groups: dict[tuple[str, ...], dict[Monomial, Fraction]] = {}
        for monomial, value in function.ordered_terms():
            moving = tuple(f"Times {place[symbol]} {power - 1} (" for symbol, power in monomial if symbol in place)
            groups.setdefault(moving, {})[tuple(part for part in monomial if part[0] not in place)] = value
        monomials = "".join(
            f"{''.join(moving)}Coefficient {factor(Poly(rest))}{')' * len(moving)} :: "
            for moving, rest in groups.items()
        )
        paths = "".join(f"(List.Forall2_cons _ _ e{i} " for i in self._numbers)
        return f"d_polynomial ({monomials}nil)%list {paths}(List.Forall2_nil _){')' * len(self._variables)}"

    def _add_gradient(self) -> None:
        """`gradient_i` is Coq's derivative. The formula `partial_i` serves proofs only, once it is proved equal."""
        theory, point = self._theory, reals(self._variables)
        for i, variable in enumerate(self._variables, 1):
            line = " ".join("s" if other == variable else name(other) for other in self._variables)
            theory.add(f"Definition gradient_{i} ({point}) : R := Derive (fun s => loss {line}) {name(variable)}.")
        for i, variable in enumerate(self._variables, 1):
            theory.add_function(f"partial_{i}", self._system.loss.derivative(variable))
        speeds = " ".join(f"d{i}" for i in self._numbers)
        total = "".join(f" + {self._at(f'partial_{i}', 't')} * d{i} t" for i in self._numbers)
        theory.prove(
            "Lemma",
            "loss_chain",
            f"{{a b : R}} {{{self._paths} {speeds} : R -> R}}",
            [f"derivative_on a b {name(variable)} d{i}" for i, variable in enumerate(self._variables, 1)],
            f"derivative_on a b (fun t => {self._at('loss', 't')}) (fun t => 0{total})",
            [
                f"intros a b {self._paths} {speeds} {self._labels}",
                f"refine ({self._differentiate(self._system.loss)} _ _); intros t; {theory.unfold}expand",
            ],
        )
        for i, variable in enumerate(self._variables, 1):
            line = " ".join("d_identity" if v == variable else f"(d_constant {name(v)})" for v in self._variables)
            tactics = ["intros", f"refine (eq_trans (derive_at {name(variable)} (loss_chain {line})) _)", "arithmetic"]
            equation = f"{theory.applied(f'gradient_{i}')} = {theory.applied(f'partial_{i}')}"
            theory.prove("Lemma", f"gradient_{i}_formula", point, [], equation, tactics)

    def _equations(self, prefix: str) -> str:
        return " /\\\n".join(
            f"derivative_on 0 T {name(variable)} (fun t => - {self._at(f'{prefix}_{i}', 't')})"
            for i, variable in enumerate(self._variables, 1)
        )

    @property
    def _pattern(self) -> str:
        """Names the equation of each coordinate."""
        return "e1" if len(self._variables) == 1 else f"({' & '.join(f'e{i}' for i in self._numbers)})"

    def _add_solution(self) -> None:
        theory, binders = self._theory, f"(T : R) ({self._paths} : R -> R)"
        theory.blocks.append(comment("The functions solve dx/dt = −∇L(x) on [0, T)."))
        theory.add(f"Definition solution {binders} : Prop :=\n{self._equations('gradient')}.")
        parts = (
            f"(d_same e{i} (fun t => f_equal Ropp ({self._at(f'gradient_{i}_formula', 't')})))" for i in self._numbers
        )
        *others, term = parts
        for part in reversed(others):
            term = f"(conj {part} {term})"
        tactics = [f"intros T {self._paths} {self._pattern}", f"exact {term}"]
        binders = f"{{T : R}} {{{self._paths} : R -> R}}"
        theory.prove("Lemma", "velocity", binders, [f"solution T {self._paths}"], self._equations("partial"), tactics)

    def _prove_along(
        self, title: str, step: Derived | None, conclusion: str, tactics: Sequence[str], given: Sequence[str] = ()
    ) -> None:
        """In the tactics, `solves` is the hypothesis, e1 … are its equations, and c1 … are the step's case."""
        case = step.case if step else ()
        premises = [*map(proposition, case), f"solution T {self._paths}", *given]
        opening = [
            f"intros T {self._paths}{self._case(step)} solves",
            f"generalize (velocity solves); intros {self._pattern}",
        ]
        binders = f"(T : R) ({self._paths} : R -> R)"
        self._theory.prove("Theorem", title, binders, premises, conclusion, [*opening, *tactics])

    @staticmethod
    def _case(step: Derived | None) -> str:
        return "".join(f" c{number}" for number, _ in enumerate(step.case if step else (), 1))

    @property
    def _loss_derivative(self) -> str:
        return f"(loss_chain {self._labels})"

    def _add_descent(self) -> None:
        conclusion = f"forall s t, 0 <= s <= t -> t < T -> {self._at('loss', 't')} <= {self._at('loss', 's')}"
        tactics = [
            f"refine (falls {self._loss_derivative} _); intros t _",
            f"do {len(self._variables)} refine (add_descent _ _)",
            "apply Rle_refl",
        ]
        self._prove_along("loss_does_not_rise", None, conclusion, tactics)

    def _rate_is_zero(self, function: Poly) -> Comparison:
        products = (
            f"{factor(function.derivative(variable))} * - {self._theory.applied(f'partial_{i}')}"
            for i, variable in enumerate(self._variables, 1)
        )
        return Comparison(" + ".join(products), "=", "0", self._system.rate_of_change(function))

    def _prove_constant(self, title: str, step: Derived | None, function: Poly, now: str, start: str) -> None:
        """`now` and `start` are the function at t and at 0. The lemma TITLE_rate says that its derivative is 0."""
        tactics = [
            f"refine (stays (f := fun t => {now}) ({self._differentiate(function)} _ _)); intros t",
            f"- {self._theory.unfold}expand",
            f"- refine (eq_trans (eq_sym ({self._at(f'{title}_rate', 't')}{self._case(step)})) _); expand",
        ]
        self._prove_along(title, step, f"forall t, 0 <= t < T -> {now} = {start}", tactics)

    def _add_system_invariant(self, function: str, poly: Poly) -> None:
        theory, title, goal = self._theory, f"{function}_is_constant", self._rate_is_zero(poly)
        script = theory.script(self._variables)
        atom = script.restate(goal, theory.unfold)
        script.tactics.append("apply Rminus_diag_uniq")
        script.vanish(atom.poly)
        theory.prove("Lemma", f"{title}_rate", reals(self._variables), [], str(goal), script.tactics)
        self._prove_constant(title, None, poly, self._at(function, "t"), self._at(function, "0"))

    def add(self, title: str, step: Derived, fact: FlowFact) -> None:
        if isinstance(fact, Invariant):
            self._add_invariant(title, step, fact)
        elif isinstance(fact, Flow):
            self._add_velocity(title, step, fact)
        elif isinstance(fact, Bounded):
            self._add_bound(title, step, fact)
        else:
            self._add_rate(title, step, fact)

    def _add_invariant(self, title: str, step: Derived, fact: Invariant) -> None:
        self._theory.prove_required("Lemma", f"{title}_rate", self._rate_is_zero(fact.function), step, self._variables)
        now, start = (polynomial(fact.function, self._values(time)) for time in ("t", "0"))
        self._prove_constant(title, step, fact.function, now, start)

    def _add_velocity(self, title: str, step: Derived, fact: Flow) -> None:
        theory, i = self._theory, self._variables.index(fact.variable) + 1
        difference = -self._system.loss.derivative(fact.variable) - fact.velocity
        goal = Comparison(f"- {theory.applied(f'partial_{i}')}", "=", polynomial(fact.velocity), difference)
        theory.prove_required("Lemma", f"{title}_formula", goal, step, self._variables)
        velocity = polynomial(fact.velocity, self._values("t"))
        tactic = f"exact (d_same e{i} (fun t => {self._at(f'{title}_formula', 't')}{self._case(step)}))"
        self._prove_along(title, step, f"derivative_on 0 T {name(fact.variable)} (fun t => {velocity})", [tactic])

    def _constancy(self, key: str) -> str:
        return f"({self._theory.invariants[key]}_is_constant T {self._paths} solves t during)"

    @property
    def _descent(self) -> str:
        return f"(loss_does_not_rise T {self._paths} solves 0 t (conj (Rle_refl 0) (proj1 during)) (proj2 during))"

    def _add_bound(self, title: str, step: Derived, fact: Bounded) -> None:
        theory, system, slope = self._theory, self._system, factor(fact.slope)
        used = {key: function for key, function in theory.invariants.items() if key in fact.offset.symbols()}

        def size(values: dict[str, str]) -> str:
            return f"({' + '.join(f'{values.get(v, name(v))}^2' for v in self._variables)})^{fact.power}"

        offset = polynomial(fact.offset, {key: f"({theory.applied(function)})" for key, function in used.items()})
        bound = fact.offset.substitute(system.invariants) + fact.slope * system.loss
        margin = bound - system.inner(system.position, system.position) ** fact.power
        everywhere = Comparison(f"{offset} + {slope} * {theory.applied('loss')}", ">=", size({}), margin)
        theory.prove_required("Lemma", f"{title}_slope", Comparison(slope, ">=", "0", fact.slope), step)
        theory.prove_required("Theorem", f"{title}_everywhere", everywhere, step, self._variables)

        offset = polynomial(fact.offset, {key: f"({self._at(function, '0')})" for key, function in used.items()})
        case = self._case(step)
        tactics = [
            "intros t during",
            *(f"rewrite <- {self._constancy(key)}" for key in used),
            f"exact (keep_bound ({self._at(f'{title}_everywhere', 't')}{case}) ({title}_slope{case}) {self._descent})",
        ]
        conclusion = f"{size(self._values('t'))} <= {offset} + {slope} * {self._at('loss', '0')}"
        self._prove_along(title, step, f"forall t, 0 <= t < T -> {conclusion}", tactics)

    def _add_rate(self, title: str, step: Derived, fact: Rate) -> None:
        theory, system = self._theory, self._system
        speed, floor, loss = factor(fact.speed), factor(fact.floor), theory.applied("loss")
        everywhere, at_start, reasons = [], [], []
        for key, level in theory.context.leaf.items() if fact.on_leaf else ():
            function, difference = theory.invariants[key], system.invariants[key] - level
            everywhere.append(Comparison(theory.applied(function), "=", polynomial(level), difference))
            at_start.append(f"{self._at(function, '0')} = {polynomial(level)}")
            reasons.append(f" (eq_trans {self._constancy(key)} g{len(at_start)})")
        if fact.ceiling is not None:
            everywhere.append(Comparison(polynomial(fact.ceiling), ">=", loss, fact.ceiling - system.loss))
            at_start.append(f"{self._at('loss', '0')} <= {polynomial(fact.ceiling)}")
            reasons.append(f" (Rle_ge _ _ (Rle_trans _ _ _ {self._descent} g{len(at_start)}))")
        squares = " + ".join(f"({theory.applied(f'partial_{i}')})^2" for i in self._numbers)
        margin = -system.rate_of_change(system.loss) - fact.speed * (system.loss - fact.floor)
        steep = Comparison(squares, ">=", f"{speed} * ({loss} - {floor})", margin)
        theory.prove_required("Theorem", f"{title}_speed", Comparison(speed, ">", "0", fact.speed), step)
        theory.prove_required("Lemma", f"{title}_steep", steep, step, self._variables, everywhere)

        tactics = [
            *(f"intros g{number}" for number, _ in enumerate(at_start, 1)),
            f"refine (decays {speed} (d_minus {self._loss_derivative} (d_constant {floor})) _); intros t during",
            f"refine (Rge_trans _ _ _ _ ({self._at(f'{title}_steep', 't')}{self._case(step)}{''.join(reasons)}))",
            "apply Req_ge; arithmetic",
        ]
        now, start = (f"{self._at('loss', time)} - {floor}" for time in ("t", "0"))
        conclusion = f"forall t, 0 <= t < T -> {now} <= ({start}) * exp (- {speed} * t)"
        self._prove_along(title, step, conclusion, tactics, at_start)
