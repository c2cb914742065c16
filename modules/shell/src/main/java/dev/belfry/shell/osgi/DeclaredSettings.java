package dev.belfry.shell.osgi;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import dev.belfry.api.Setting;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.Values;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which settings exist, including those of bundles that have not been started. */
final class DeclaredSettings {
  private static final Logger LOG = LoggerFactory.getLogger(DeclaredSettings.class);

  /** Names a class whose public static fields are a bundle's settings. */
  private static final String HEADER = "Belfry-Settings";

  /** The launcher's own options set these, whichever servers are installed. */
  private static final Set<String> PORTS = Set.of("belfry.port", "belfry.console_port");

  private DeclaredSettings() {}

  static List<Setting<?>> of(Bundle[] bundles) {
    List<Setting<?>> settings = new ArrayList<>();
    for (Bundle bundle : bundles) {
      String holder = bundle.getHeaders("").get(HEADER);
      try {
        for (Field field :
            holder == null ? new Field[0] : bundle.loadClass(holder).getFields()) {
          if (Modifier.isStatic(field.getModifiers())
              && field.trySetAccessible()
              && field.get(null) instanceof Setting<?> setting) {
            settings.add(setting);
          }
        }
      } catch (ReflectiveOperationException e) {
        LOG.warn("cannot read the settings of " + bundle.getSymbolicName(), e);
      }
    }
    return settings;
  }

  /** A line for each given setting that nobody declares, or whose value its bundle would refuse. */
  static List<String> problems(Belfry belfry, Host host) {
    Map<String, String> given = new TreeMap<>(belfry.settings().asMap());
    Set<String> known = new HashSet<>();
    Report engine = belfry.management().settings();
    for (int row = 0; row < engine.rows().size(); row++) {
      known.add(String.valueOf(engine.get(row, "name")));
    }
    List<String> problems = new ArrayList<>();
    if (!known.containsAll(given.keySet())) {
      known.addAll(PORTS);
      for (Setting<?> setting : host.otherSettings()) {
        known.add(setting.key());
        try {
          belfry.settings().get(setting);
        } catch (BelfryException e) {
          problems.add(e.getMessage());
        }
      }
    }
    given.keySet().removeAll(known);
    for (String key : given.keySet()) {
      String nearest = Suggestions.nearest(key, known);
      problems.add("there is no setting %s.%s"
          .formatted(Values.quote(key), nearest.isEmpty() ? " See belfry:settings." : nearest));
    }
    return problems;
  }
}
