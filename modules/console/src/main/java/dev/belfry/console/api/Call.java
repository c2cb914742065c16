package dev.belfry.console.api;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Management;
import dev.belfry.console.access.Login;
import dev.belfry.console.http.Refusal;
import dev.belfry.sql.user.Users;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;

/** One request of a logged-in page. */
record Call(Belfry belfry, Login login, HttpServletRequest request) {
  Management management() {
    return belfry.management();
  }

  Database database() {
    String name = text("database");
    if (name.equals(Users.DATABASE)) {
      throw new Refusal(403, "The database \"" + name + "\" is Belfry's own.");
    }
    return belfry.database(name);
  }

  String text(String name) {
    String value = request.getParameter(name);
    if (value == null) {
      throw new Refusal(400, "The parameter \"" + name + "\" is missing.");
    }
    return value;
  }

  /** Empty if it is missing. */
  String optional(String name) {
    return Objects.requireNonNullElse(request.getParameter(name), "");
  }

  long number(String name, long max) {
    String value = text(name).strip();
    try {
      long number = Long.parseLong(value);
      if (number >= 0 && number <= max) {
        return number;
      }
    } catch (NumberFormatException refusedBelow) {
      // The same sentence serves both faults.
    }
    throw new Refusal(
        400, "\"%s\" is a whole number from 0 to %d, not \"%.40s\".".formatted(name, max, value));
  }

  int session() {
    return (int) number("session", Integer.MAX_VALUE);
  }
}
