package dev.belfry.console.osgi;

import com.google.common.base.Splitter;
import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.console.access.Guard;
import dev.belfry.console.api.Endpoints;
import dev.belfry.console.web.Page;
import dev.belfry.console.web.Routes;
import jakarta.servlet.Servlet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.felix.webconsole.spi.BrandingPlugin;
import org.apache.felix.webconsole.spi.SecurityProvider;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.servlet.whiteboard.Preprocessor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The console's services. The guard is the first to come and the last to go. */
final class Site implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Site.class);

  /** Unlike a filter, a preprocessor sees the requests of every servlet context. */
  private static final class EveryRequest extends Guard implements Preprocessor {
    EveryRequest(Supplier<Optional<Belfry>> engine, Set<String> hostNames, int port) {
      super(engine, hostNames, port);
    }
  }

  private final BundleContext context;
  private final Endpoints endpoints;
  private final Deque<ServiceRegistration<?>> services = new ArrayDeque<>();

  private Site(BundleContext context) {
    this.context = context;
    this.endpoints = new Endpoints(new LauncherServices(context));
  }

  static Site open(
      BundleContext context,
      ConfigurationAdmin admin,
      Settings settings,
      Supplier<Optional<Belfry>> engine) {
    String address = settings.get(ConsoleSettings.ADDRESS);
    Set<String> hostNames = new HashSet<>(Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(
            (address + "," + settings.get(ConsoleSettings.HOSTS)).toLowerCase(Locale.ROOT)));
    HttpPort port = HttpPort.open(context, admin, address, settings.get(ConsoleSettings.PORT));
    Site site = new Site(context);
    site.publish(
        Preprocessor.class,
        new EveryRequest(engine, hostNames, port.number),
        Map.of(Constants.SERVICE_RANKING, Integer.MAX_VALUE));
    site.publish(Preprocessor.class, new FelixSettingsForm(engine, admin), Map.of());
    site.publish(
        Servlet.class,
        new Routes(engine, site.endpoints),
        Map.of("osgi.http.whiteboard.servlet.pattern", "/"));
    for (Page page : Page.values()) {
      site.publish(
          Servlet.class,
          new FelixPage(page),
          Map.of(
              "felix.webconsole.label", page.label(),
              "felix.webconsole.title", page.title(),
              "felix.webconsole.category", "Belfry"));
    }
    site.publish(BrandingPlugin.class, new FelixBranding(), Map.of());
    site.publish(
        SecurityProvider.class,
        new FelixSecurity(),
        Map.of(
            SecurityProvider.PROPERTY_ID, "belfry", Constants.SERVICE_RANKING, Integer.MAX_VALUE));
    LOG.info("the console is at {}", port.url());
    if (!port.isLoopback()) {
      LOG.warn("the console speaks plain HTTP, so passwords need a TLS proxy in front of it");
    }
    return site;
  }

  @Override
  public void close() {
    endpoints.close();
    services.forEach(ServiceRegistration::unregister);
  }

  private <T> void publish(Class<T> type, T service, Map<String, Object> properties) {
    services.push(context.registerService(type, service, FrameworkUtil.asDictionary(properties)));
  }
}
