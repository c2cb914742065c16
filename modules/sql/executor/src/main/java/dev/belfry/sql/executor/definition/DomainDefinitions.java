package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.ConstraintSpec;
import dev.belfry.sql.syntax.DomainStatement;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.RuleAction;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.syntax.TypeReference;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates or alters one domain. */
final class DomainDefinitions {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final long oid;

  private DomainDefinitions(DefinitionContext context, long oid) {
    this.context = context;
    this.transaction = context.transaction();
    this.oid = oid;
  }

  /** Returns the command tag. */
  static String run(DomainStatement statement, DefinitionContext context) {
    QualifiedName name = statement.name();
    if (statement instanceof DomainStatement.Create create) {
      NestedSql.DeclaredType over =
          context.binder().declaredType(new TypeReference(create.over(), null, false));
      var unused =
          context.types().column("value", create.over()); // fails unless a column can have it
      DomainDefinitions domain = new DomainDefinitions(
          context,
          context
              .types()
              .create(
                  name,
                  new TypeDefinition.Domain(over.type().oid(), over.modifier(), false, null)));
      domain.setDefault(create.defaultValue());
      create.constraints().forEach(domain::add);
      return "CREATE DOMAIN";
    }
    long oid = context
        .types()
        .domainOf(new TypeName(name.schema(), name.name(), List.of(), false, 0), false)
        .orElseThrow();
    context.transaction().lockObject(oid, ObjectLock.EXCLUSIVE);
    new DomainDefinitions(context, oid).alter(statement);
    return "ALTER DOMAIN";
  }

  private void alter(DomainStatement statement) {
    if (statement instanceof DomainStatement.Rename rename) {
      context.types().checkNoTable(type().object().schemaOid(), rename.newName());
      transaction.replace(
          oid, type().definition().named(type().object().schemaOid(), rename.newName()));
    } else if (statement instanceof DomainStatement.SetNotNull set) {
      setNotNull(set.isNotNull());
    } else {
      make(((DomainStatement.Alter) statement).action());
    }
  }

  private void make(RuleAction action) {
    if (action instanceof RuleAction.SetDefault set) {
      setDefault(set.value());
    } else if (action instanceof RuleAction.AddConstraint add) {
      add(add.constraint());
    } else if (action instanceof RuleAction.DropConstraint drop) {
      if (type().definition().isNotNull()
          && drop.name().equals(RuleStore.nameOf(type().name(), List.of(), "not_null"))) {
        setNotNull(false);
      } else {
        find(drop.name(), drop.ifExists()).ifPresent(rule -> transaction.dropObject(rule.oid()));
      }
    } else if (action instanceof RuleAction.RenameConstraint rename) {
      TableRule rule = find(rename.name(), false).orElseThrow();
      transaction.replace(rule.oid(), rule.definition().named(oid, rename.newName()));
    } else {
      TableRule rule =
          find(((RuleAction.ValidateConstraint) action).name(), false).orElseThrow();
      RuleDefinition.Check valid =
          new RuleDefinition.Check(((RuleDefinition.Check) rule.definition()).condition(), true);
      transaction.replace(rule.oid(), rule.as(valid));
      checkColumns(oid);
    }
  }

  private void add(ConstraintSpec spec) {
    if (!(spec instanceof ConstraintSpec.Check check)) {
      setNotNull(true);
      return;
    }
    RuleExpressions expressions = RuleExpressions.onValue(context, type());
    StoredExpression condition =
        expressions.stored(expressions.condition(check.condition(), "CHECK"));
    transaction.create(new RuleDefinition.Check(condition, check.isValid())
        .named(oid, check.name() == null ? freeName() : check.name()));
    redefine(type().definition()); // so that what has compiled the constraints does so again
    if (check.isValid()) {
      checkColumns(oid);
    }
  }

  private void setNotNull(boolean isNotNull) {
    TypeDefinition.Domain old = type().definition();
    redefine(
        new TypeDefinition.Domain(old.baseOid(), old.modifier(), isNotNull, old.defaultValue()));
    if (isNotNull) {
      checkColumns(oid);
    }
  }

  private void setDefault(@Nullable Expression written) {
    DomainType type = type();
    TypeDefinition.Domain old = type.definition();
    StoredExpression value = null;
    if (written != null) {
      RuleExpressions expressions = RuleExpressions.withoutRow(context);
      SqlType base = DomainType.erased(type);
      value = expressions.stored(
          expressions.valueFor(base.column("value", type.baseModifier()), written, "a default"));
    }
    redefine(new TypeDefinition.Domain(old.baseOid(), old.modifier(), old.isNotNull(), value));
  }

  /** Fails unless the columns of a domain, and of those over it, pass all its constraints. */
  private void checkColumns(long domainOid) {
    List<CatalogObject> dependants = transaction.dependants(domainOid);
    TableRule.among(dependants, transaction).forEach(rule -> {
      if (rule.definition() instanceof RuleDefinition.OfDomain column) {
        new DomainColumns(
                context,
                transaction.lockForDefining(
                    transaction.findTable(rule.tableOid()).orElseThrow()))
            .checkRows(column);
      }
    });
    dependants.stream()
        .filter(object -> object.kind().equals(TypeDefinition.KIND))
        .forEach(over -> checkColumns(over.oid()));
  }

  private Optional<TableRule> find(String name, boolean mayLack) {
    Optional<TableRule> found = TableRule.of(oid, transaction).stream()
        .filter(rule -> rule.name().equals(name))
        .findAny();
    if (found.isEmpty()) {
      context
          .types()
          .skipOrFail(
              mayLack,
              SqlError.UNKNOWN_OBJECT,
              "domain " + type() + " has no constraint " + quote(name));
    }
    return found;
  }

  private String freeName() {
    for (int number = 0; ; number++) {
      String name =
          RuleStore.nameOf(type().name(), List.of(), "check" + (number == 0 ? "" : number));
      if (transaction.findObjects(RuleDefinition.CONSTRAINT, oid, name).isEmpty()) {
        return name;
      }
    }
  }

  private void redefine(TypeDefinition.Domain definition) {
    CatalogObject object = type().object();
    transaction.replace(oid, definition.named(object.schemaOid(), object.name()));
  }

  private DomainType type() {
    return (DomainType) context.catalog().anew().type((int) oid).orElseThrow();
  }
}
