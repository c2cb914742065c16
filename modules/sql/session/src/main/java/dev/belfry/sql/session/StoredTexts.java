package dev.belfry.sql.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bind.RuleBinder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.deparse.Deparser;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.QualifiedName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds the SQL that definitions keep, to print it as PostgreSQL would. */
record StoredTexts(SessionContext context, StatementCatalog catalog) {
  /** See {@link Introspection#printExpression}. */
  PrintedSql expression(StoredExpression stored, long ownerOid, @Nullable SqlType assignedTo) {
    return orAsStored(stored.text(), () -> {
      Binder outer = binder();
      RuleBinder binder = RuleBinder.forStoring(outer);
      Map<Variable, String> names = new HashMap<>();
      catalog.object(ownerOid).ifPresent(owner -> declare(owner, binder, names));

      if (assignedTo == null) {
        return deparser()
            .expression(
                outer.storedExpression(stored, written -> binder.value(written, "an expression")),
                names);
      }
      SqlType type = DomainType.erased(catalog.present(assignedTo));
      BoundExpression value = outer.storedExpression(
          stored,
          written ->
              binder.valueFor(type.column("value", SqlType.NO_MODIFIER), written, "a default"));
      return deparser().expression(Deparser.unassigned(value, type), names);
    });
  }

  PrintedSql query(ViewDefinition view, List<String> columns) {
    return orAsStored(view.query(), () -> {
      Binder binder = binder();
      Select query = binder.storedQuery(view.query(), view.names());
      return deparser().query(query, columns, binder.relations());
    });
  }

  boolean isWritable(QualifiedName view) {
    return binder().isWritable(view);
  }

  private void declare(CatalogObject owner, RuleBinder binder, Map<Variable, String> names) {
    if (owner.kind().equals(RuleDefinition.TRIGGER)) {
      for (String alias : List.of("old", "new")) {
        RuleBinder.RowVariables row = binder.declare(alias, catalog.rowTypeOf(owner.schemaOid()));
        names.put(row.whole(), alias + ".*");
        row.columns()
            .forEach(column -> names.put(column, alias + "." + Identifiers.spelled(column.name())));
      }
    } else if (owner.kind().equals(TypeDefinition.KIND)) {
      SqlType base = DomainType.erased(catalog.typeDefinedBy(owner).orElseThrow());
      names.put(
          binder
              .declare("", catalog.record(List.of(new RowType.Field("value", base))))
              .columns()
              .get(0),
          "VALUE");
    } else {
      binder.declare(owner.name(), catalog.rowTypeOf(owner.oid()));
    }
  }

  private Binder binder() {
    return new Binder(catalog, List.of(), context, bytes -> context.checkStatement());
  }

  private Deparser deparser() {
    return new Deparser(catalog, context);
  }

  /** A text that names what an absent bundle had can still be read, and dumped. */
  private static PrintedSql orAsStored(String text, Supplier<PrintedSql> printing) {
    try {
      return printing.get();
    } catch (BelfryException e) {
      if (e.code().matches("42...|0A000")) {
        return PrintedSql.of(text);
      }
      throw e;
    }
  }
}
