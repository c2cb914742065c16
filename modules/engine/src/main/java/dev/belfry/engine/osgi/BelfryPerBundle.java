package dev.belfry.engine.osgi;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.Belfry;
import dev.belfry.engine.Engine;
import dev.belfry.engine.EngineView;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;

/** Gives each bundle its own view of an engine, and revokes that when the bundle stops. */
final class BelfryPerBundle implements ServiceFactory<Belfry>, SynchronousBundleListener {
  private final Engine engine;
  private final Map<Bundle, EngineView> views = new ConcurrentHashMap<>();

  BelfryPerBundle(Engine engine) {
    this.engine = engine;
  }

  @Override
  public Belfry getService(Bundle bundle, ServiceRegistration<Belfry> registration) {
    DeclaredSettings.of(bundle).ifPresent(own -> engine.settingsOwner().markRead(own.settings()));
    return views.computeIfAbsent(
        bundle, user -> engine.lendTo(requireNonNullElse(user.getSymbolicName(), user.toString())));
  }

  /** A bundle may give the service back and go on using the sessions that it has opened. */
  @Override
  public void ungetService(Bundle bundle, ServiceRegistration<Belfry> registration, Belfry view) {}

  @Override
  public void bundleChanged(BundleEvent event) {
    EngineView view =
        event.getType() == BundleEvent.STOPPED ? views.remove(event.getBundle()) : null;
    if (view != null) {
      view.revoke();
    }
  }
}
