package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockWait;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement.Modes;
import dev.belfry.sql.syntax.Statement.SetVariable;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;

/** Splits a text into statements, and parses those about the session and its transaction. */
public final class Parser {
  /** The longest text, in characters. */
  public static final int MAX_TEXT_CHARS = 64 << 20;

  /** The most columns of a result: PostgreSQL's limit, which the protocol's counts also need. */
  public static final int MAX_COLUMNS = 1664;

  private static final Set<String> DATA =
      TokenStream.words("select insert update delete with values table merge");
  private static final Set<String> UNSUPPORTED = TokenStream.words("""
          cluster import load security""");

  private static final Set<String> VACUUM_OPTIONS = TokenStream.words("""
          analyze buffer_usage_limit disable_page_skipping freeze full index_cleanup parallel
          process_toast skip_locked truncate verbose""");

  /** A statement and its own part of the text. */
  public record Parsed(Statement statement, String text, int tokens) {}

  private final TokenStream in;
  private final Grammar grammar;
  private final DataParser data;
  private final SettingParser settings;
  private final DefinitionParser definitions;

  private Parser(String text, LongConsumer memory) {
    in = new TokenStream(text, memory);
    grammar = new Grammar(in);
    settings = new SettingParser(in);
    data = new DataParser(grammar);
    definitions = new DefinitionParser(grammar);
  }

  /**
   * All the statements of a text, or the first fault in any of them. It tells {@code reserve} of
   * the bytes that it is about to allocate.
   */
  public static List<Parsed> parse(String text, LongConsumer reserve) {
    if (text.length() > MAX_TEXT_CHARS) {
      throw SqlError.LIMIT_EXCEEDED.because("a text has at most " + MAX_TEXT_CHARS + " characters");
    }
    reserve.accept(treeBytes(0, text.length()));
    return new Parser(text, reserve).statements();
  }

  /** About how much heap a tree takes: its nodes, its strings and its part of the text. */
  public static long treeBytes(int tokens, int characters) {
    return 64L * tokens + 3L * characters;
  }

  private List<Parsed> statements() {
    List<Parsed> statements = new ArrayList<>();
    while (!in.at(Kind.END)) {
      if (!in.accept(";")) {
        int start = in.peek().start();
        int tokensBefore = in.count();
        Statement statement = statement();
        if (!in.atStatementEnd()) {
          throw in.unexpected();
        }
        statements.add(new Parsed(statement, in.textFrom(start), in.count() - tokensBefore + 1));
      }
    }
    return statements;
  }

  private Statement statement() {
    if (in.atOneOf(DATA) || in.at("(")) {
      return grammar.tablesAs.dataStatement();
    }
    in.refuse(UNSUPPORTED, "");
    Token first = in.peek();
    if (first.kind() != Kind.WORD) {
      throw in.unexpected();
    }
    in.take();
    if ((first.is("create") || first.is("alter") || first.is("drop"))
        && TriggerParser.startsAt(in)) {
      return new Statement.DefineTrigger(new TriggerParser(grammar).statement(first.value()));
    }
    RoleParser roles = new RoleParser(in);
    return switch (first.value()) {
      case "grant", "revoke" ->
        new Statement.ChangeRights(new GrantParser(grammar).statement(first.is("grant")));
      case "reassign" -> roles.reassign();
      case "explain" -> data.explain();
      case "call" -> call();
      case "lock" -> lock();
      case "copy" -> data.copy();
      case "create" -> roles.isNext() ? roles.create() : definitions.create();
      case "alter" -> roles.isNext() ? roles.alter() : alter();
      case "drop" -> roles.isNext() ? roles.drop() : definitions.drop();
      case "reindex" -> new IndexParser(grammar).reindex();
      case "truncate" -> new ObjectParser(grammar).truncate();
      case "comment" -> new ObjectParser(grammar).comment();
      case "refresh" -> new ViewParser(grammar).refresh();
      case "begin" -> begin();
      case "start" -> start();
      case "commit", "end" -> end(true);
      case "rollback", "abort" -> rollback();
      case "savepoint" -> new Statement.SetSavepoint(in.name());
      case "release" -> new Statement.ReleaseSavepoint(savepointName());
      case "listen" -> new ChannelParser(in).listen(grammar);
      case "unlisten" -> new ChannelParser(in).unlisten();
      case "notify" ->
        new Statement.Notify(in.name(), in.accept(",") ? in.expect(Kind.STRING) : "");
      case "set" -> set();
      case "reset" -> new SetVariable("RESET", settings.variableOrAll(), null, false);
      case "show" -> new Statement.Show(settings.variableOrAll());
      case "prepare" -> new PreparedParser(grammar).prepare();
      case "execute" -> new PreparedParser(grammar).execute(null);
      case "declare" -> new CursorParser(grammar).declare();
      case "fetch", "move" -> new CursorParser(grammar).fetch(Ascii.toUpperCase(first.value()));
      case "deallocate" -> deallocate();
      case "close" -> new Statement.Forget(true, in.accept("all") ? null : in.name());
      case "do" -> doBlock();
      case "discard" -> discard();
      case "checkpoint" -> new Statement.Maintain("CHECKPOINT", false, List.of());
      case "vacuum", "analyze", "analyse" -> maintain(first.value());
      default -> throw in.unexpected(first);
    };
  }

  private Statement alter() {
    if (in.accept("default", "privileges")) {
      return new Statement.ChangeRights(new GrantParser(grammar).defaults());
    }
    return in.accept("system") ? alterSystem() : definitions.alter();
  }

  private Statement call() {
    int position = in.position();
    return new Statement.Call(new CallParser(grammar).call(QualifiedName.read(in), position));
  }

  private Statement lock() {
    in.accept("table");
    List<QualifiedName> tables = in.commaList(() -> {
      in.accept("only");
      QualifiedName name = QualifiedName.read(in);
      in.accept("*");
      return name;
    });
    TableLockMode mode = TableLockMode.ACCESS_EXCLUSIVE;
    if (in.accept("in")) {
      mode = TableLockMode.read(in);
      in.expect("mode");
    }
    return new Statement.LockTables(
        tables, mode, in.accept("nowait") ? LockWait.NOWAIT : LockWait.WAIT);
  }

  private Statement doBlock() {
    String language = in.accept("language") ? languageName() : null;
    String code = in.expect(Kind.STRING);
    if (language == null) {
      language = in.accept("language") ? languageName() : "plpgsql";
    }
    return new Statement.Do(language, code);
  }

  private String languageName() {
    return in.at(Kind.STRING) ? in.take().value() : in.name();
  }

  // Transactions

  private Statement begin() {
    skipNoiseWord();
    return new Statement.Begin("BEGIN", modes());
  }

  private Statement start() {
    in.expect("transaction");
    return new Statement.Begin("START TRANSACTION", modes());
  }

  private Statement rollback() {
    skipNoiseWord();
    return in.accept("to") ? new Statement.RollbackTo(savepointName()) : end(false);
  }

  private Statement end(boolean commit) {
    skipNoiseWord();
    if (in.at("prepared")) {
      throw in.unsupported("a prepared transaction");
    }
    return new Statement.End(commit, !in.accept("and", "no", "chain") && in.accept("and", "chain"));
  }

  private void skipNoiseWord() {
    if (!in.accept("transaction")) {
      in.accept("work");
    }
  }

  private String savepointName() {
    boolean keyword = in.accept("savepoint");
    return keyword && in.atStatementEnd() ? "savepoint" : in.name();
  }

  private Modes modes() {
    Isolation isolation = null;
    Boolean readOnly = null;
    while (true) {
      if (in.accept("isolation", "level")) {
        isolation = isolation();
      } else if (in.accept("read", "only")) {
        readOnly = true;
      } else if (in.accept("read", "write")) {
        readOnly = false;
      } else if (!in.accept("not", "deferrable") && !in.accept("deferrable")) {
        return new Modes(isolation, readOnly);
      }
      in.accept(",");
    }
  }

  private Isolation isolation() {
    if (in.accept("serializable")) {
      return Isolation.SERIALIZABLE;
    }
    if (in.accept("repeatable", "read")) {
      return Isolation.REPEATABLE_READ;
    }
    if (!in.accept("read", "uncommitted")) {
      in.expect("read", "committed");
    }
    return Isolation.READ_COMMITTED;
  }

  // Settings

  private Statement set() {
    if (in.accept("constraints")) {
      return new ConstraintParser(grammar).setModes();
    }
    if (in.accept("session", "characteristics", "as", "transaction")) {
      return new Statement.SetModes(modes(), true);
    }
    boolean local = !in.accept("session") && in.accept("local");
    if (in.accept("transaction")) {
      in.refuse(Set.of("snapshot"), "SET TRANSACTION");
      return new Statement.SetModes(modes(), false);
    }
    in.refuse(Set.of("constraints", "schema"), "SET");
    return settings.assignment(local);
  }

  private Statement alterSystem() {
    if (in.accept("reset")) {
      return new Statement.AlterSystem(settings.variable(), null);
    }
    in.expect("set");
    String name = settings.variable();
    return new Statement.AlterSystem(name, settings.assignedValue(name));
  }

  // Housekeeping

  private Statement deallocate() {
    in.accept("prepare");
    return new Statement.Forget(false, in.accept("all") ? null : in.name());
  }

  private Statement discard() {
    if (in.accept("temp") || in.accept("temporary")) {
      return new Statement.Discard("TEMP");
    } else if (in.at("plans") || in.at("sequences")) {
      return new Statement.Discard(Ascii.toUpperCase(in.label()));
    }
    in.expect("all");
    return new Statement.DiscardAll();
  }

  /** Belfry needs no vacuum and keeps no statistics, so only FULL asks for anything. */
  private Statement maintain(String command) {
    boolean full = in.at("(")
        ? data.isOn(data.options(VACUUM_OPTIONS, Ascii.toUpperCase(command)), "full")
        : command.equals("vacuum") && in.accept("full");
    while (in.atOneOf(Set.of("freeze", "verbose", "analyze", "analyse"))) {
      in.take();
    }
    return new Statement.Maintain(
        Ascii.toUpperCase(command.replace("yse", "yze")),
        full,
        in.atName() ? in.commaList(() -> QualifiedName.read(in)) : List.of());
  }
}
