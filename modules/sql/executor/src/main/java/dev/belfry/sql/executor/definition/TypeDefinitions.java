package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.AvailableExtension;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.Namespaces;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.DomainStatement;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.syntax.TypeStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Runs the statements that create and drop types and extensions. Each returns its command tag. */
record TypeDefinitions(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
  /** Every database has it from the start, as in PostgreSQL. */
  private static final String BUILT_IN_EXTENSION = "plpgsql";

  String run(TypeStatement statement) {
    if (statement instanceof TypeStatement.CreateEnum create) {
      create(create.name(), new TypeDefinition.Labels(0, EnumLabels.of(create.labels())));
      return "CREATE TYPE";
    } else if (statement instanceof DomainStatement domain) {
      return DomainDefinitions.run(domain, context());
    } else if (statement instanceof TypeStatement.CreateComposite create) {
      List<TypeDefinition.Attribute> attributes = new ArrayList<>();
      create.attributes().forEach(one -> attributes.add(attribute(one, attributes)));
      create(create.name(), new TypeDefinition.Attributes(0, attributes));
      return "CREATE TYPE";
    } else if (statement instanceof TypeStatement.AlterType alter) {
      TypeName name = new TypeName(alter.name().schema(), alter.name().name(), List.of(), false, 0);
      long oid = objectOf(name, false).orElseThrow();
      alter.changes().forEach(change -> new TypeAlteration(anew(), oid).make(change));
      new ViewDefinitions(context()).checkStillHold(oid, false);
      return "ALTER TYPE";
    } else if (statement instanceof TypeStatement.DropTypes drop) {
      drop(drop);
      return drop.areDomains() ? "DROP DOMAIN" : "DROP TYPE";
    } else if (statement instanceof TypeStatement.CreateExtension create) {
      createExtension(create);
      return "CREATE EXTENSION";
    }
    TypeStatement.DropExtensions drop = (TypeStatement.DropExtensions) statement;
    drop.names().forEach(name -> dropExtension(name, drop.ifExists()));
    return "DROP EXTENSION";
  }

  TypeDefinitions anew() {
    return new TypeDefinitions(transaction, catalog.anew(), frame);
  }

  /** A column or attribute, whose type then stays as it is until the transaction ends. */
  Column<?> column(String name, TypeName written) {
    Column<?> column = held(bound(name, written));
    if (column.customType().stream().allMatch(type -> type.definingObject().isEmpty())) {
      return column;
    }
    Column<?> current = anew().bound(name, written);
    return current.equals(column) ? column : anew().column(name, written);
  }

  /** Holds the object that defines a column's type, if there is one. */
  Column<?> held(Column<?> column) {
    OptionalLong definer =
        column.customType().map(CustomType::definingObject).orElse(OptionalLong.empty());
    if (definer.isPresent()
        && !transaction
            .lockObject(definer.getAsLong(), ObjectLock.USE)
            .kind()
            .equals(TypeDefinition.KIND)) {
      throw SqlError.NOT_SUPPORTED.because("storing the row type of a table is not supported");
    }
    definer.ifPresent(oid -> frame
        .actor()
        .check(transaction.findObject(oid).orElseThrow(), transaction, Privilege.USAGE));
    return column;
  }

  TypeDefinition.Attribute attribute(
      TypeStatement.AddAttribute written, List<TypeDefinition.Attribute> others) {
    checkAttributeFree(written.name(), others);
    if (others.size() >= Table.MAX_COLUMNS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a type has at most " + Table.MAX_COLUMNS + " attributes");
    }
    DomainType domain = catalog
        .type(written.type().schema(), written.type().name())
        .flatMap(DomainType::in)
        .orElse(null);
    if (domain != null) {
      throw domain.unsupportedHere();
    }
    Column<?> column = column(written.name(), written.type());
    SqlType type = catalog.typeOf(column);
    return new TypeDefinition.Attribute(written.name(), type.oid(), type.modifierOf(column));
  }

  static void checkAttributeFree(String name, List<TypeDefinition.Attribute> others) {
    if (others.stream().anyMatch(other -> other.name().equals(name))) {
      throw SqlError.DUPLICATE_COLUMN.because("attribute " + quote(name) + " already exists");
    }
  }

  /** A table's name is also that of its row type. */
  void checkNoTable(long schemaOid, String name) {
    if (Stream.of(CatalogObject.TABLE, CatalogObject.VIEW)
        .anyMatch(kind -> !transaction.findObjects(kind, schemaOid, name).isEmpty())) {
      throw SqlError.DUPLICATE_OBJECT.because("type " + quote(name) + " already exists");
    }
  }

  /** Fails if a type has become too deep to be used. */
  void checkUsable(long oid) {
    var unused = catalog.anew().type((int) oid);
  }

  private Column<?> bound(String name, TypeName written) {
    return new Binder(catalog, List.of(), frame, frame::reserve).column(name, written);
  }

  long create(QualifiedName name, TypeDefinition definition) {
    long schemaOid = new Relations(context()).schemaFor(name.schema()).oid();
    checkNoTable(schemaOid, name.name());
    long oid = transaction.create(definition.named(schemaOid, name.name())).oid();
    checkUsable(oid);
    return oid;
  }

  Optional<Long> objectOf(TypeName name, boolean mayLack) {
    Optional<Long> oid = anybodys(name, mayLack);
    oid.flatMap(transaction::findObject).ifPresent(frame.actor()::checkOwns);
    return oid;
  }

  private Optional<Long> anybodys(TypeName name, boolean mayLack) {
    String schema = name.schema();
    if (mayLack
        && schema != null
        && !Namespaces.isSystem(schema)
        && catalog
            .namespaces()
            .named(catalog.namespaces().path().resolve(schema))
            .isEmpty()) {
      skipOrFail(true, SqlError.UNKNOWN_SCHEMA, "there is no schema " + quote(schema));
      return Optional.empty();
    }
    SqlType type = catalog.type(schema, name.name()).orElse(null);
    if (type == null) {
      // A composite type is still there while the bundle of one of its attributes is absent.
      Optional<Long> unusable = catalog.schemas(name.schema()).stream()
          .flatMap(in -> catalog.objects(TypeDefinition.KIND, in, name.name()).stream())
          .map(CatalogObject::oid)
          .findFirst();
      if (unusable.isEmpty()) {
        skipOrFail(mayLack, SqlError.UNKNOWN_OBJECT, "there is no type " + quote(name.name()));
      }
      return unusable;
    }
    if (name.isArray() || type.oid() != type.definingObject()) {
      throw SqlError.DEPENDENT_OBJECTS.because(
          "type " + quote(name.name()) + " belongs to another type, to a table or to the system");
    }
    return Optional.of(type.definingObject());
  }

  Optional<Long> domainOf(TypeName name, boolean mayLack) {
    Optional<Long> oid = objectOf(name, mayLack);
    if (oid.flatMap(transaction::findObject)
        .filter(type -> !(TypeDefinition.of(type) instanceof TypeDefinition.Domain))
        .isPresent()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(quote(name.name()) + " is no domain");
    }
    return oid;
  }

  private void drop(TypeStatement.DropTypes drop) {
    new Removal(context(), drop.cascade())
        .drop(drop.names().stream()
            .flatMap(name -> (drop.areDomains()
                    ? domainOf(name, drop.ifExists())
                    : objectOf(name, drop.ifExists()))
                .stream())
            .map(oid -> transaction.lockObject(oid, ObjectLock.EXCLUSIVE))
            .toList());
  }

  private DefinitionContext context() {
    return new DefinitionContext(transaction, catalog, frame);
  }

  private void createExtension(TypeStatement.CreateExtension create) {
    String name = create.name();
    String exists = "extension " + quote(name) + " already exists";
    if (name.equals(BUILT_IN_EXTENSION) || !extensionsNamed(name).isEmpty()) {
      skipOrFail(create.ifAbsent(), SqlError.DUPLICATE_OBJECT, exists);
      return;
    }
    frame.actor().checkInDatabase(Privilege.CREATE);
    AvailableExtension available = catalog.system().extensions().get(name);
    if (available == null) {
      throw SqlError.NOT_SUPPORTED
          .because("extension " + quote(name) + " is not available")
          .with(
              BelfryException.Field.HINT,
              "Install a bundle that has it. pg_available_extensions lists those that are there.");
    } else if (create.schema() != null && catalog.schemas(create.schema()).isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(
          "extension " + quote(name) + " is not supported in that schema");
    } else if (create.version() != null && !create.version().equals(available.version())) {
      throw SqlError.BAD_PARAMETER.because("extension %s has the version %s, not %s"
          .formatted(quote(name), quote(available.version()), quote(create.version())));
    }
    try {
      transaction.create(
          ObjectDefinition.of(StatementCatalog.EXTENSION, CatalogObject.NO_SCHEMA, name)
              .withContents(available.version().getBytes(UTF_8)));
    } catch (BelfryException e) { // another session may have been doing the same
      if (!e.code().equals(SqlState.DUPLICATE_OBJECT)) {
        throw e;
      }
      skipOrFail(create.ifAbsent(), SqlError.DUPLICATE_OBJECT, exists);
    }
  }

  private void dropExtension(String name, boolean ifExists) {
    if (name.equals(BUILT_IN_EXTENSION)) {
      throw SqlError.NOT_SUPPORTED.because("dropping extension " + name + " is not supported");
    }
    List<CatalogObject> found = extensionsNamed(name);
    found.forEach(frame.actor()::checkOwns);
    if (found.isEmpty()) {
      skipOrFail(ifExists, SqlError.UNKNOWN_OBJECT, "there is no extension " + quote(name));
    }
    found.forEach(extension -> transaction.dropObject(extension.oid()));
  }

  private List<CatalogObject> extensionsNamed(String name) {
    return catalog.objects(StatementCatalog.EXTENSION, CatalogObject.NO_SCHEMA, name);
  }

  /** What IF EXISTS and IF NOT EXISTS make of a failure. */
  void skipOrFail(boolean skips, SqlError failure, String message) {
    if (!skips) {
      throw failure.because(message);
    }
    frame.notice(Notice.of(message + ", so nothing is done"));
  }
}
