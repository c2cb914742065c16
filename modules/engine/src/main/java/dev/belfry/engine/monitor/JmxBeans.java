package dev.belfry.engine.monitor;

import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.api.Setting;
import dev.belfry.engine.monitor.ReportBean.Operation;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanParameterInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an engine's beans in the platform's bean server. Thread-safe. */
public final class JmxBeans implements AutoCloseable {
  public static final Setting<Boolean> ENABLED = Setting.flag(
      "belfry.jmx", true, "Whether the engine registers its JMX beans. It opens no port for them.");

  private static final Logger LOG = LoggerFactory.getLogger(JmxBeans.class);
  private static final int MAX_ROWS = 1000;

  private final Management management;
  private final String location;
  private final List<ObjectName> registered = new ArrayList<>();
  private boolean closed;

  private JmxBeans(Management management, String location) {
    this.management = management;
    this.location = location;
  }

  /**
   * Registers in the background, since the first use of the bean server takes longer than an open.
   */
  public static JmxBeans start(Management management, String location) {
    JmxBeans beans = new JmxBeans(management, location);
    Thread thread = new Thread(beans::register, "belfry-jmx");
    thread.setDaemon(true);
    thread.start();
    return beans;
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (ObjectName name : registered) {
      try {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
      } catch (JMException e) {
        LOG.debug("somebody else has removed a JMX bean", e);
      }
    }
    registered.clear();
  }

  private void register() {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    synchronized (this) {
      try {
        if (!closed) {
          registered.add(server.registerMBean(engine(), name("Engine")).getObjectName());
          registered.add(server.registerMBean(queue(), name("Notify")).getObjectName());
        }
      } catch (JMException | RuntimeException e) {
        LOG.warn("cannot register the JMX beans of {}: {}", location, e.toString());
      }
    }
  }

  private ObjectName name(String type) throws JMException {
    return new ObjectName("dev.belfry:type=" + type + ",directory=" + ObjectName.quote(location));
  }

  private ReportBean engine() {
    MBeanParameterInfo session = new MBeanParameterInfo("session", "int", "The session's id");
    return new ReportBean(
        "The engine's status, sessions and plugins",
        () -> {
          Map<String, @Nullable Object> values = new LinkedHashMap<>();
          management.status().rows().forEach(row -> values.put("" + row.get(0), row.get(1)));
          return values;
        },
        Map.of(
            "components", management::health,
            "commit_latency", management::commitLatency,
            "session_list", management::sessions,
            "plugins", management::plugins),
        List.of(
            new Operation(
                "usePlugin",
                "Swaps a slot to another plugin",
                List.of(text("slot"), text("plugin")),
                given -> {
                  management.usePlugin((String) given[0], (String) given[1]);
                  return true;
                }),
            new Operation(
                "cancel",
                "Cancels a session's statement",
                List.of(session),
                given -> management.cancel((Integer) given[0])),
            new Operation(
                "disconnect",
                "Closes a session",
                List.of(session),
                given -> management.disconnect((Integer) given[0])),
            new Operation(
                "checkpoint", "Writes all commits to the trees' file", List.of(), given -> {
                  management.checkpoint();
                  return true;
                })));
  }

  private ReportBean queue() {
    return new ReportBean(
        "The notification queue, its listeners and its channels",
        () -> {
          Report status = management.notifyStatus();
          Map<String, @Nullable Object> values = new LinkedHashMap<>();
          status.columns().forEach(column -> values.put(column, status.get(0, column)));
          return values;
        },
        Map.of(
            "slowest_listeners", () -> management.slowestListeners(MAX_ROWS),
            "busiest_channels", () -> management.busiestChannels(MAX_ROWS)),
        List.of());
  }

  private static MBeanParameterInfo text(String name) {
    return new MBeanParameterInfo(name, String.class.getName(), "The name of the " + name);
  }
}
