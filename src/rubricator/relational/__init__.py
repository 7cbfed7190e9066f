"""Two relational learners that know nothing of documents: Mr-SBC for databases, and ATRE for facts."""

from rubricator.relational.bayes.classifier import Bayes, load_bayes
from rubricator.relational.bayes.learn_classifier import learn_bayes
from rubricator.relational.rules.facts import Facts
from rubricator.relational.rules.learn_theory import learn_rules
from rubricator.relational.rules.theory import Theory, load_theory, parse_theory

__all__ = ["Bayes", "Facts", "Theory", "learn_bayes", "learn_rules", "load_bayes", "load_theory", "parse_theory"]
