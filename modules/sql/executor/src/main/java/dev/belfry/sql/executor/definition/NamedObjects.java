package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.RoutineStatement;
import java.util.List;

/** Finds the objects that GRANT and its kin name. */
public final class NamedObjects {
  private final DefinitionContext context;

  public NamedObjects(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
    this.context = new DefinitionContext(transaction, catalog, frame);
  }

  /** {@code kind} is what the statement calls it. A table may be a view or a sequence. */
  public CatalogObject find(String kind, RoutineStatement.Target target) {
    QualifiedName name = target.name();
    return switch (kind) {
      case "schema" -> schema(name.name());
      case "table", "sequence" -> relation(name, kind);
      case "type", "domain" ->
        context
            .catalog()
            .type(name.schema(), name.name())
            .filter(type -> type.oid() == type.definingObject())
            .flatMap(type -> context.transaction().findObject(type.definingObject()))
            .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because(
                "the database defines no type " + quote(name.name())));
      default ->
        new RoutineDefinitions(context.transaction(), context.catalog(), context.frame())
            .anybodys(RoutineStatement.Kind.valueOf(Ascii.toUpperCase(kind)), target, false)
            .orElseThrow();
    };
  }

  public CatalogObject schema(String name) {
    return context.transaction().findObjects("schema", CatalogObject.NO_SCHEMA, name).stream()
        .findAny()
        .orElseThrow(() -> SqlError.UNKNOWN_SCHEMA.because("there is no schema " + quote(name)));
  }

  public List<CatalogObject> allIn(String schema, String kind) {
    long schemaOid = schema(schema).oid();
    return context.transaction().objects().stream()
        .filter(object -> object.schemaOid() == schemaOid
            && Securable.of(object.kind()).equals(Securable.of(kind)))
        .filter(object -> !kind.matches("function|procedure")
            || RoutineDefinition.of(object).isProcedure() == kind.equals("procedure"))
        .toList();
  }

  public void drop(List<CatalogObject> objects, boolean cascade) {
    new Removal(context, cascade)
        .drop(
            objects.stream().filter(object -> !object.kind().equals("channel")).toList());
    objects.stream()
        .filter(object -> object.kind().equals("channel"))
        .flatMap(channel -> context.transaction().findChannel(channel.name()).stream())
        .forEach(context.transaction()::drop);
  }

  private CatalogObject relation(QualifiedName name, String kind) {
    CatalogObject relation = new Relations(context).anybodys(name);
    if (kind.equals(SequenceDefinition.KIND)
        ? !relation.kind().equals(kind)
        : Securable.of(relation.kind()).isEmpty()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(quote(relation.name()) + " is no " + kind);
    }
    return relation;
  }
}
