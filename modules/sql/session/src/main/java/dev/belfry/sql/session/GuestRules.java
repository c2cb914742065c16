package dev.belfry.sql.session;

import dev.belfry.api.Belfry;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.Session;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.CallWrites;
import org.osgi.service.component.annotations.Component;

/**
 * Enforces the rules of tables for the sessions that speak no SQL, each through a context of its
 * own.
 */
@Component
public final class GuestRules implements RuleEnforcer.Provider {
  /** For {@link java.util.ServiceLoader} and Declarative Services. */
  public GuestRules() {}

  @Override
  public RuleEnforcer open(Belfry belfry, Session session, String user) {
    SessionContext context = SessionContext.asGuest(belfry, session, user);
    return transaction -> {
      context.visit(transaction);
      return new CallWrites(() -> new Frame(context, Frame.NO_ROW));
    };
  }
}
