package dev.belfry.sql.syntax;

import dev.belfry.sql.syntax.RightsStatement.Change;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses GRANT, REVOKE and ALTER DEFAULT PRIVILEGES. */
record GrantParser(Grammar grammar) {
  private static final Set<String> KINDS =
      TokenStream.words("table sequence function procedure routine schema database type domain");
  private static final Set<String> OPTIONS = TokenStream.words("admin inherit set");

  /** After its first word. */
  RightsStatement statement(boolean grant) {
    TokenStream in = grammar.in;
    boolean onlyOption = !grant && in.accept("grant", "option", "for");
    Map<String, Boolean> options = new HashMap<>();
    if (!grant && in.atOneOf(OPTIONS) && in.peek(1).is("option")) {
      options.put(in.take().value(), false);
      in.expect("option", "for");
    }
    List<String> granted = privileges();
    if (!in.accept("on")) {
      return roles(grant, granted, options);
    }
    in.refuse(Set.of("foreign", "language", "large", "parameter", "tablespace"), "a privilege on");
    boolean inSchemas = in.accept("all");
    boolean namesKind = in.atOneOf(KINDS)
        && !in.peek(1).is("to")
        && !in.peek(1).is("from")
        && !in.peek(1).is(".");
    String kind = inSchemas ? pluralKind() : namesKind ? in.take().value() : "table";
    if (inSchemas) {
      in.expect("in", "schema");
    }
    List<RoutineStatement.Target> targets = in.commaList(new RoutineParser(grammar)::target);
    return new RightsStatement.Grant(change(grant, granted, kind, onlyOption), targets, inSchemas);
  }

  /** After its first three words. */
  RightsStatement defaults() {
    TokenStream in = grammar.in;
    List<String> roles = List.of(RightsStatement.CURRENT_USER);
    List<String> schemas = List.of();
    while (in.at("for") || in.at("in")) {
      if (in.accept("for", "role") || in.accept("for", "user")) {
        roles = new RoleParser(in).roles();
      } else {
        in.expect("in", "schema");
        schemas = in.commaList(in::name);
      }
    }
    boolean grant = in.accept("grant");
    if (!grant) {
      in.expect("revoke");
    }
    boolean onlyOption = !grant && in.accept("grant", "option", "for");
    List<String> privileges = privileges();
    in.expect("on");
    return new RightsStatement.AlterDefaults(
        roles, schemas, change(grant, privileges, pluralKind(), onlyOption));
  }

  private List<String> privileges() {
    TokenStream in = grammar.in;
    List<String> names =
        in.accept("all", "privileges") || in.accept("all") ? List.of() : in.commaList(in::label);
    if (in.at("(")) {
      throw in.unsupported("a privilege on single columns");
    }
    return names;
  }

  private String pluralKind() {
    Token word = grammar.in.take();
    return KINDS.stream()
        .filter(kind -> word.is(kind + "s"))
        .findAny()
        .orElseThrow(() -> grammar.in.unexpected(word));
  }

  private Change change(boolean grant, List<String> privileges, String kind, boolean onlyOption) {
    TokenStream in = grammar.in;
    in.expect(grant ? "to" : "from");
    List<String> grantees = new RoleParser(in).roles();
    boolean option = grant ? in.accept("with", "grant", "option") : onlyOption;
    return new Change(grant, privileges, kind, grantees, option, ending(grant));
  }

  private RightsStatement roles(boolean grant, List<String> roles, Map<String, Boolean> options) {
    TokenStream in = grammar.in;
    in.expect(grant ? "to" : "from");
    List<String> members = new RoleParser(in).roles();
    if (grant && in.accept("with")) {
      do {
        if (!in.atOneOf(OPTIONS)) {
          throw in.unexpected();
        }
        String option = in.take().value();
        options.put(option, !in.accept("false"));
        var unused = in.accept("option") || in.accept("true");
      } while (in.accept(","));
    }
    ending(grant);
    return new RightsStatement.GrantRoles(grant, roles, members, options);
  }

  /** Returns whether it cascades. */
  private boolean ending(boolean grant) {
    TokenStream in = grammar.in;
    if (in.accept("granted", "by")
        && !new RoleParser(in).role().equals(RightsStatement.CURRENT_USER)) {
      throw in.unsupported("GRANTED BY another than CURRENT_USER");
    }
    return !grant && !in.accept("restrict") && in.accept("cascade");
  }
}
