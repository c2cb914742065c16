package dev.belfry.sql.syntax;

import dev.belfry.sql.syntax.ObjectAction.SetOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses ALTER of a relation or a schema, after the words that name its kind. */
record AlterParser(Grammar grammar, TokenStream in) {
  private static final Set<String> OTHER_ACTIONS =
      TokenStream.words("depends disable enable force inherit no not of");

  AlterParser(Grammar grammar) {
    this(grammar, grammar.in);
  }

  Statement alter(ObjectKind kind) {
    boolean ifExists = in.accept("if", "exists");
    boolean only = in.accept("only");
    QualifiedName name = QualifiedName.read(in);
    in.accept("*");
    List<TableAction> actions = in.commaList(() -> action(kind));
    return Statement.Concurrently.ifSo(
        actions.get(0) instanceof ObjectAction.Detach && in.accept("concurrently"),
        new ObjectStatement.Alter(kind, ifExists, only, name, actions));
  }

  /** OWNER TO or SET SCHEMA, if one comes next. */
  @Nullable
  ObjectAction move() {
    if (in.accept("owner", "to")) {
      return new ObjectAction.SetOwner(role());
    }
    return in.accept("set", "schema") ? new ObjectAction.SetSchema(in.name()) : null;
  }

  /** Null for the current one. */
  @Nullable
  String role() {
    return in.accept("current_user") || in.accept("current_role") || in.accept("session_user")
        ? null
        : in.name();
  }

  private TableAction action(ObjectKind kind) {
    ObjectAction move = move();
    if (move != null) {
      return move;
    } else if (in.accept("rename", "to")) {
      return new ObjectAction.Rename(in.name());
    } else if (in.at("enable", "row")
        || in.at("disable", "row")
        || in.at("force", "row")
        || in.at("no", "force", "row")) {
      boolean isOn = !in.accept("no") && !in.at("disable");
      boolean forces = in.take().is("force");
      in.expect("row", "level", "security");
      return new ObjectAction.SetRowSecurity(forces, isOn);
    } else if (in.accept("set", "logged") || in.at("set", "unlogged")) {
      return new ObjectAction.SetLogged(!in.accept("set", "unlogged"));
    } else if (kind == ObjectKind.SEQUENCE) {
      SequenceOptions options = new SequenceParser(in).options();
      if (options.equals(SequenceOptions.NONE)) {
        throw in.unexpected();
      }
      return new ObjectAction.AlterSequence(options);
    } else if (kind == ObjectKind.SCHEMA) {
      throw in.unexpected();
    } else if (in.accept("attach", "partition")) {
      QualifiedName partition = QualifiedName.read(in);
      return kind == ObjectKind.INDEX
          ? new ObjectAction.AttachIndex(partition)
          : new ObjectAction.Attach(partition, PartitionSyntax.bound(grammar));
    } else if (in.accept("detach", "partition")) {
      return new ObjectAction.Detach(QualifiedName.read(in));
    }
    return tableAction();
  }

  private TableAction tableAction() {
    TableAction onRules = new ElementParser(grammar).action();
    if (onRules != null) {
      return onRules;
    } else if (in.accept("add")) {
      in.accept("column");
      ObjectAction.Add add =
          new ObjectAction.Add(in.accept("if", "not", "exists"), TableElements.empty());
      new ElementParser(grammar).element(add.elements());
      return add;
    } else if (in.accept("drop")) {
      in.accept("column");
      boolean ifExists = in.accept("if", "exists");
      return new ObjectAction.DropColumn(in.name(), ifExists, in.cascades());
    } else if (in.accept("rename")) {
      in.accept("column");
      String column = in.name();
      in.expect("to");
      return new ObjectAction.RenameColumn(column, in.name());
    } else if (in.accept("alter")) {
      in.accept("column");
      return columnAction(in.name());
    }
    return tuning();
  }

  /** None of these changes an answer, except for the options of a view. */
  private ObjectAction tuning() {
    if (in.at("set", "(") || in.at("reset")) {
      return options();
    } else if (in.accept("cluster", "on") || in.accept("replica", "identity", "using", "index")) {
      var unused = in.name();
    } else if (in.accept("replica", "identity") || in.accept("set", "without")) {
      var unused = in.label();
    } else if (!in.accept("set", "tablespace", "pg_default")
        && !in.accept("set", "access", "method", "heap")) {
      in.refuse(OTHER_ACTIONS, "ALTER TABLE with");
      if (in.accept("set")) {
        in.refuse(Set.of("tablespace", "access"), "ALTER TABLE with SET");
      }
      throw in.unexpected();
    }
    return new SetOptions(Map.of());
  }

  private SetOptions options() {
    boolean resets = in.take().is("reset");
    Map<String, String> options = StorageOptions.read(in);
    options.replaceAll((name, value) -> resets ? "" : value);
    return new SetOptions(options);
  }

  private ObjectAction columnAction(String column) {
    if (in.accept("type") || in.accept("set", "data", "type")) {
      TypeName type = new TypeParser(in).type();
      new TypeParser(in).skipCollation();
      return new ObjectAction.Retype(column, type, grammar.optional("using"));
    } else if (in.accept("set", "not", "null")) {
      return new ObjectAction.SetNullable(column, false);
    } else if (in.accept("drop", "not", "null")) {
      return new ObjectAction.SetNullable(column, true);
    } else if (in.accept("add")) {
      return new ObjectAction.AddIdentity(column, new SequenceParser(in).identity());
    } else if (in.accept("drop", "identity")) {
      return new ObjectAction.DropIdentity(column, in.accept("if", "exists"));
    } else if (in.accept("set", "statistics")) {
      var unused = in.accept("default") ? -1 : in.integer();
    } else if (in.accept("set", "storage") || in.accept("set", "compression")) {
      var unused = in.label();
    } else if (in.at("set", "(") || in.at("reset")) {
      var unused = options();
    } else if (in.at("set") || in.at("restart")) {
      return new SequenceParser(in).setIdentity(column);
    } else {
      throw in.unexpected();
    }
    return new ObjectAction.TuneColumn(column);
  }
}
