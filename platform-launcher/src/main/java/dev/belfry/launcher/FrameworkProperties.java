package dev.belfry.launcher;

import dev.belfry.launcher.Arguments.Verb;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.osgi.framework.Constants;

/** How Felix and the bundles in it are configured for one run. */
final class FrameworkProperties {
  private FrameworkProperties() {}

  static Map<String, String> of(Arguments arguments, Path data, Path deploy, Path scratch)
      throws IOException {
    Properties overrides = new Properties();
    if (arguments.verb != Verb.SERVE) {
      // Starting the bean server would slow a short run down.
      overrides.put("belfry.jmx", "off");
    }
    overrides.putAll(arguments.settings);
    StringWriter text = new StringWriter();
    overrides.store(text, null);

    Map<String, String> properties = new HashMap<>();
    properties.put("belfry.data", data.toString());
    properties.put("belfry.overrides", text.toString());
    properties.put(Constants.FRAMEWORK_STORAGE, scratch.resolve("felix").toString());
    // A deployed jar is installed beside the bundle that it replaces.
    properties.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
    // These are on the class path. SLF4J 2 also serves those that import 1.7.
    properties.put(
        Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
        "org.slf4j;org.slf4j.spi;org.slf4j.helpers;org.slf4j.event;version=2.0.20,"
            + "org.slf4j;org.slf4j.helpers;version=1.7.36,org.osgi.service.cm;version=1.6.1");
    // JLine finds sun.misc.Signal by name, to catch Ctrl-C.
    properties.put(Constants.FRAMEWORK_BOOTDELEGATION, "sun.misc");
    // File Install would split a name at its commas and expand ${...} in it.
    boolean plain = !deploy.toString().matches(".*[,$].*");
    Path watched = plain ? deploy : Files.createSymbolicLink(scratch.resolve("deploy"), deploy);
    properties.put("felix.fileinstall.dir", watched.toString());
    properties.put("felix.fileinstall.tmpdir", scratch.resolve("deploying").toString());
    properties.put("felix.fileinstall.filter", ".*\\.(cfg|config)");
    properties.put("felix.fileinstall.poll", "500");
    properties.put("felix.fileinstall.noInitialDelay", "true");
    properties.put("felix.fileinstall.enableConfigSave", "false");
    properties.put("felix.fileinstall.log.default", "jul");
    properties.put("felix.fileinstall.log.level", "2");
    // Jetty waits for the console's configuration, and Felix's pages for its login. Their own
    // login would be admin/admin, so that is replaced too.
    properties.put("org.apache.felix.http.require.config", "true");
    properties.put("felix.webconsole.security.providers", "belfry");
    if (arguments.verb == Verb.SERVE) {
      properties.put("felix.webconsole.password", UUID.randomUUID().toString());
    }
    return properties;
  }
}
