package dev.belfry.sql.syntax;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Parses the statements about types and extensions, each after the words that name it. */
record TypeStatementParser(TokenStream in) {
  TypeStatement createType() {
    QualifiedName name = QualifiedName.read(in);
    if (in.accept("as", "enum")) {
      return new TypeStatement.CreateEnum(name, listOf(this::label));
    }
    if (!in.at("as", "(")) {
      throw in.unsupported("a type other than an enum or a composite type");
    }
    in.expect("as");
    return new TypeStatement.CreateComposite(name, listOf(this::attribute));
  }

  TypeStatement alterType(QualifiedName name) {
    in.refuse(Set.of("set"), "ALTER TYPE");
    if (in.at("drop", "value")) {
      throw in.unsupported("dropping an enum's value");
    }
    boolean standsAlone = in.at("rename") || in.at("add", "value");
    return new TypeStatement.AlterType(
        name, standsAlone ? List.of(soleChange()) : in.commaList(this::attributeChange));
  }

  TypeStatement dropTypes(boolean areDomains) {
    return new TypeStatement.DropTypes(
        in.accept("if", "exists"),
        in.commaList(new TypeParser(in)::type),
        in.cascades(),
        areDomains);
  }

  /** An extension has one version, and needs no other. */
  TypeStatement createExtension() {
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = in.name();
    in.accept("with");
    String schema = null;
    String version = null;
    while (!in.atStatementEnd()) {
      if (in.accept("version")) {
        version = in.at(Token.Kind.STRING) ? in.take().value() : in.label();
      } else if (!in.accept("cascade")) {
        in.expect("schema");
        schema = in.name();
      }
    }
    return new TypeStatement.CreateExtension(ifAbsent, name, schema, version);
  }

  TypeStatement dropExtensions() {
    TypeStatement drop =
        new TypeStatement.DropExtensions(in.accept("if", "exists"), in.commaList(in::name));
    var unused = in.cascades(); // Nothing can depend on one.
    return drop;
  }

  private TypeStatement.Change soleChange() {
    if (in.accept("add", "value")) {
      boolean ifAbsent = in.accept("if", "not", "exists");
      String label = label();
      boolean before = in.accept("before");
      return new TypeStatement.AddLabel(
          ifAbsent, label, before, before || in.accept("after") ? label() : null);
    } else if (in.accept("rename", "to")) {
      return new TypeStatement.RenameType(in.name());
    } else if (in.accept("rename", "value")) {
      String from = label();
      in.expect("to");
      return new TypeStatement.RenameLabel(from, label());
    }
    in.expect("rename", "attribute");
    String from = in.name();
    in.expect("to");
    return skippingCascade(new TypeStatement.RenameAttribute(from, in.name()));
  }

  private TypeStatement.Change attributeChange() {
    if (in.accept("add", "attribute")) {
      return skippingCascade(attribute());
    } else if (in.accept("drop", "attribute")) {
      return skippingCascade(new TypeStatement.DropAttribute(in.accept("if", "exists"), in.name()));
    }
    in.expect("alter", "attribute");
    String name = in.name();
    in.accept("set", "data");
    in.expect("type");
    return skippingCascade(new TypeStatement.RetypeAttribute(name, new TypeParser(in).type()));
  }

  /** It would reach the tables made by CREATE TABLE OF, of which there are none. */
  private TypeStatement.Change skippingCascade(TypeStatement.Change change) {
    var unused = in.cascades();
    return change;
  }

  private TypeStatement.AddAttribute attribute() {
    TypeStatement.AddAttribute attribute =
        new TypeStatement.AddAttribute(in.name(), new TypeParser(in).type());
    new TypeParser(in).skipCollation();
    return attribute;
  }

  private String label() {
    return in.expect(Token.Kind.STRING);
  }

  private <T> List<T> listOf(Supplier<T> item) {
    return in.accept("(", ")") ? List.of() : in.parenthesized(item);
  }
}
