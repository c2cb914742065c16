package dev.belfry.sql.executor.definition;

import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.FixedNames;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.rules.DeferredRules;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.syntax.ValueSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives a table the rules of another, which has columns of the same names. */
record RuleCopier(DefinitionContext context, RuleStore from, RuleStore to) {
  RuleCopier(DefinitionContext context, Table from, Table to) {
    this(
        context,
        new RuleStore(context.transaction(), from),
        new RuleStore(context.transaction(), to));
  }

  /** What LIKE does with these words after INCLUDING. */
  void include(Set<String> including) {
    for (TableRule rule : from.all()) {
      if (rule.definition() instanceof RuleDefinition.Computation one
          && one.source() != ValueSource.INDEXED
          && including.contains(one.source() == ValueSource.DEFAULT ? "defaults" : "generated")) {
        to.compute(
            to.table().column(from.namesOf(List.of(one.column())).get(0)),
            one.source(),
            renumbered(one.value()));
      } else if (rule.definition() instanceof RuleDefinition.OfDomain declared) {
        int column = renumbered(List.of(declared.column())).get(0);
        to.add(column + " domain", new RuleDefinition.OfDomain(column, declared.typeOid()));
      } else if (rule.definition() instanceof RuleDefinition.Check check
          && including.contains("constraints")) {
        to.add(
            to.nameFor(rule.name(), List.of(), ""),
            new RuleDefinition.Check(renumbered(check.condition()), true));
      }
    }
    if (including.contains("indexes")) {
      IndexCopier.indexesOf(from).forEach(new IndexCopier(context, from, to)::copy);
    }
  }

  /** Brings a partition's indexes, constraints and triggers into line with those of its parent. */
  void inherit() {
    inheritIndexes();
    List<TableRule> originals =
        from.all().stream().filter(rule -> isInherited(rule.definition())).toList();
    Map<Long, TableRule> copies = new HashMap<>();
    to.all().forEach(rule -> originalOf(rule.oid()).ifPresent(oid -> copies.put(oid, rule)));
    for (TableRule original : originals) {
      RuleDefinition wanted = renumbered(original.definition());
      TableRule copy = copies.remove(original.oid());
      if (copy == null) {
        Inheritance.tie(to.transaction, adoptOrAdd(original, wanted).oid(), original.oid());
      } else if (wanted instanceof RuleDefinition.Trigger && !copy.name().equals(original.name())) {
        to.transaction.replace(copy.oid(), wanted.named(to.tableOid, original.name()));
      } else if (!areAlike(copy.definition(), wanted)) {
        to.replace(copy, wanted);
        checkRows(new TableRule(copy.object(), copy.name(), wanted));
      }
    }
    if (!copies.isEmpty()) {
      DeferredRules.checkNoneOf(to.table(), to.transaction);
      copies.values().forEach(to::drop);
    }
  }

  /** Makes what a partition has inherited its own, except the triggers, which go. */
  void disinherit() {
    IndexCopier.indexesOf(to).forEach(index -> Inheritance.untie(to.transaction, to.oidOf(index)));
    for (TableRule rule : to.all()) {
      if (rule.definition() instanceof RuleDefinition.Trigger
          && originalOf(rule.oid()).isPresent()) {
        to.drop(rule);
      } else {
        Inheritance.untie(to.transaction, rule.oid());
      }
    }
  }

  StoredExpression renumbered(StoredExpression expression) {
    return new StoredExpression(
        expression.text(),
        renumbered(expression.columns()),
        expression.objects(),
        expression.names());
  }

  private void inheritIndexes() {
    IndexCopier copier = new IndexCopier(context, from, to);
    Set<Long> originals = Set.copyOf(Expressions.map(IndexCopier.indexesOf(from), from::oidOf));
    for (Index index : IndexCopier.indexesOf(to)) {
      if (originalOf(to.oidOf(index)).stream().anyMatch(oid -> !originals.contains(oid))) {
        new KeyDefinitions(context, to).drop(index, false);
        new HiddenColumns(context, to).dropUnused();
      }
    }
    for (Index original : IndexCopier.indexesOf(from)) {
      if (Inheritance.copyOf(to.transaction, original, to.table()).isEmpty()) {
        Index copy = IndexCopier.indexesOf(to).stream()
            .filter(
                index -> originalOf(to.oidOf(index)).isEmpty() && copier.matches(original, index))
            .findFirst()
            .orElseGet(() -> copier.copy(original));
        Inheritance.tie(to.transaction, to.oidOf(copy), from.oidOf(original));
      }
    }
  }

  private TableRule adoptOrAdd(TableRule original, RuleDefinition wanted) {
    boolean isForeignKey = wanted instanceof RuleDefinition.ForeignKey;
    for (TableRule own : to.all()) {
      if (!(wanted instanceof RuleDefinition.Trigger)
          && areAlike(own.definition(), wanted)
          && originalOf(own.oid()).isEmpty()
          && (isForeignKey || own.name().equals(original.name()))) {
        return own;
      }
    }
    boolean isNameTaken = isForeignKey && to.constraint(original.name()).isPresent();
    TableRule added = to.add(
        isNameTaken ? to.nameFor(null, to.namesOf(wanted.columns()), "fkey") : original.name(),
        wanted);
    checkRows(added);
    return added;
  }

  private void checkRows(TableRule rule) {
    new ConstraintDefinitions(context, to.table()).checkRows(rule);
  }

  /**
   * Equal texts that need the same objects mean the same, whatever search path they were written
   * on.
   */
  private static boolean areAlike(RuleDefinition one, RuleDefinition other) {
    FixedNames none = FixedNames.recording(SearchPath.PUBLIC);
    UnaryOperator<StoredExpression> bare =
        stored -> new StoredExpression(stored.text(), stored.columns(), stored.objects(), none);
    return one.map(bare).equals(other.map(bare));
  }

  private static boolean isInherited(RuleDefinition rule) {
    return rule instanceof RuleDefinition.Check
        || rule instanceof RuleDefinition.ForeignKey
        || (rule instanceof RuleDefinition.Trigger trigger && trigger.isForRow());
  }

  private RuleDefinition renumbered(RuleDefinition rule) {
    if (rule instanceof RuleDefinition.ForeignKey key) {
      return new RuleDefinition.ForeignKey(
          renumbered(key.columns()),
          key.parentOid(),
          key.parentColumns(),
          key.parentIndexOid(),
          key.matchesFull(),
          key.onUpdate(),
          key.onDelete(),
          renumbered(key.cleared()),
          key.deferral(),
          key.isValid(),
          key.inChild(),
          key.inParent());
    }
    RuleDefinition mapped = rule.map(this::renumbered);
    return mapped instanceof RuleDefinition.Trigger trigger
        ? trigger.with(renumbered(trigger.updated()), trigger.condition(), trigger.state())
        : mapped;
  }

  private List<Integer> renumbered(List<Integer> columns) {
    return to.numbersOf(from.namesOf(columns));
  }

  private OptionalLong originalOf(long copyOid) {
    return Inheritance.originalOf(to.transaction, copyOid);
  }
}
