package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Finds who enforces the rules of tables for one session. */
public final class SessionRules {
  /** What {@link ServiceLoader} finds, which under OSGi is nothing until the service arrives. */
  public static final AtomicReference<RuleEnforcer.@Nullable Provider> PROVIDER =
      new AtomicReference<>(
          ServiceLoader.load(RuleEnforcer.Provider.class, SessionRules.class.getClassLoader())
              .findFirst()
              .orElse(null));

  private @Nullable RuleEnforcer enforcer;

  /** Where the enforcer came from; null for the session's own. */
  private RuleEnforcer.@Nullable Provider source;

  void set(RuleEnforcer own) {
    enforcer = own;
    source = null;
  }

  /** Fails if there is nobody. */
  RuleEnforcer enforcerFor(Table table, EngineSession session) {
    RuleEnforcer.Provider provider = PROVIDER.get();
    if (enforcer == null || (source != null && source != provider)) {
      enforcer =
          provider == null ? null : provider.open(session.sessions.belfry, session, session.user());
      source = provider;
    }
    if (enforcer == null) {
      throw new BelfryException(
          SqlState.NOT_SUPPORTED,
          "table \"%s\" has constraints, triggers or computed values, so it cannot be written without belfry-sql"
              .formatted(table.name()));
    }
    return enforcer;
  }
}
