package dev.belfry.engine.osgi;

import dev.belfry.api.RuleEnforcer;
import dev.belfry.engine.session.SessionRules;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Forwards the service that enforces the rules of tables, for as long as there is one. */
@Component(service = {})
public final class RuleEnforcerTracker {
  private final RuleEnforcer.Provider provider;

  /** For Declarative Services. */
  @Activate
  public RuleEnforcerTracker(@Reference RuleEnforcer.Provider provider) {
    this.provider = provider;
    SessionRules.PROVIDER.set(provider);
  }

  @Deactivate
  void deactivate() {
    SessionRules.PROVIDER.compareAndSet(provider, null);
  }
}
