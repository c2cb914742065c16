package dev.belfry.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Dictionary;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.cm.ConfigurationEvent;
import org.osgi.service.cm.SynchronousConfigurationListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mirrors Configuration Admin in the data directory, a file for each configuration. Its own store
 * cannot be there, since it starts before this process is known to hold that directory.
 */
final class KeptConfigurations implements SynchronousConfigurationListener {
  private static final Logger LOG = LoggerFactory.getLogger(KeptConfigurations.class);

  /** The console derives Jetty's from the settings, once its guard is ready. */
  private static final String JETTY = "org.apache.felix.http";

  /** A configuration that has this property already lasts, in the file that it names. */
  private static final String SOURCE_FILE = "felix.fileinstall.filename";

  private final Services services;
  private final Path folder;

  KeptConfigurations(Services services, Path folder) {
    this.services = services;
    this.folder = folder;
  }

  @SuppressWarnings("unchecked") // the keys of a configuration are strings
  void restore() {
    Path reading = folder;
    try {
      for (Path file : PrivateFiles.list(folder, "*.config")) {
        reading = file;
        InputStream text = new ByteArrayInputStream(PrivateFiles.readText(file).getBytes(UTF_8));
        var values = (Dictionary<String, Object>)
            format().getMethod("read", InputStream.class).invoke(null, text);
        String pid = String.valueOf(values.get(Constants.SERVICE_PID));
        Configuration restored =
            values.get(ConfigurationAdmin.SERVICE_FACTORYPID) instanceof String factory
                ? admin().getFactoryConfiguration(factory, nameIn(factory, pid), "?")
                : admin().getConfiguration(pid, "?");
        restored.update(values);
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new LaunchFailure("cannot read " + reading, e);
    }
  }

  void startRecording() {
    services.publish(SynchronousConfigurationListener.class, this, "configurations");
  }

  /** One at a time, so that what is written last was also read last. */
  @Override
  public synchronized void configurationEvent(ConfigurationEvent event) {
    String pid = event.getPid();
    String factory = event.getFactoryPid();
    String name = factory == null ? pid : factory + "~" + nameIn(factory, pid);
    Path file = folder.resolve(URLEncoder.encode(name, UTF_8) + ".config");
    try {
      Dictionary<String, Object> values = event.getType() == ConfigurationEvent.CM_DELETED
          ? null
          : admin().getConfiguration(pid, null).getProperties();
      if (values == null || values.get(SOURCE_FILE) != null || pid.equals(JETTY)) {
        PrivateFiles.delete(file);
      } else {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        format()
            .getMethod("write", OutputStream.class, Dictionary.class)
            .invoke(null, text, values);
        PrivateFiles.writeText(file, text.toString(UTF_8));
      }
    } catch (IOException | ReflectiveOperationException e) {
      LOG.error("a restart will forget the configuration {}: {}", pid, e.toString());
    }
  }

  private static String nameIn(String factory, String pid) {
    return pid.substring(factory.length() + 1);
  }

  private ConfigurationAdmin admin() {
    return services.get(ConfigurationAdmin.class, null).orElseThrow();
  }

  /** Felix's reader and writer of typed values, which only its bundle has. */
  private Class<?> format() throws ClassNotFoundException {
    return FrameworkUtil.getBundle(admin().getClass())
        .loadClass("org.apache.felix.cm.file.ConfigurationHandler");
  }
}
