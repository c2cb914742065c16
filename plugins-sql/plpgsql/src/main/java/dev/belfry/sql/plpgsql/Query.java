package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.PreparedSql;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that is written in the body, or that EXECUTE makes as the body runs. */
sealed interface Query {
  SqlRows run(Activation call);

  String openCursor(Activation call, @Nullable String name, @Nullable Boolean scrolls);

  /** The same for a statement that must give rows. */
  default SqlRows select(Activation call) {
    SqlRows rows = run(call);
    if (!rows.returnsRows()) {
      rows.close();
      throw new BelfryException("42P11", rows.command() + " gives no rows to go through");
    }
    return rows;
  }

  record Written(Site site) implements Query {
    @Override
    public SqlRows run(Activation call) {
      return site.run(call);
    }

    @Override
    public String openCursor(Activation call, @Nullable String name, @Nullable Boolean scrolls) {
      return site.statement().openCursor(site.variables(call), name, scrolls);
    }
  }

  /** Its text may have several statements, of which the last gives the result. */
  record Dynamic(Site text, List<Site> using) implements Query {
    @Override
    public SqlRows run(Activation call) {
      List<PreparedSql> statements = prepare(call);
      SqlVariables parameters = parameters(call);
      for (PreparedSql statement : statements.subList(0, statements.size() - 1)) {
        try (SqlRows rows = statement.run(parameters)) {
          while (rows.next()) {} // for their effects
        }
      }
      return statements.get(statements.size() - 1).run(parameters);
    }

    @Override
    public String openCursor(Activation call, @Nullable String name, @Nullable Boolean scrolls) {
      List<PreparedSql> statements = prepare(call);
      if (statements.size() > 1) {
        throw new BelfryException("42P11", "a cursor takes one statement");
      }
      return statements.get(0).openCursor(parameters(call), name, scrolls);
    }

    private List<PreparedSql> prepare(Activation call) {
      List<PreparedSql> statements =
          call.sql.prepare((String) text.require(TEXT, "the text of EXECUTE", call));
      return statements.isEmpty() ? call.sql.prepare("SELECT WHERE false") : statements;
    }

    private SqlVariables parameters(Activation call) {
      List<SqlType> types = new ArrayList<>();
      List<@Nullable Object> values = new ArrayList<>();
      for (Site site : using) {
        Site.Value given = site.evaluate(call);
        types.add(given.type());
        values.add(given.value());
      }
      return SqlVariables.of(types, values);
    }
  }
}
