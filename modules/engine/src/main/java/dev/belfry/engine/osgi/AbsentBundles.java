package dev.belfry.engine.osgi;

import static java.util.stream.Collectors.joining;

import dev.belfry.slots.Origin;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins.Absent;
import dev.belfry.spi.Plugin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** Finds the installed bundles that declare a plugin and offer none, and works out why. */
final class AbsentBundles {
  private static final String SERVICES = "osgi.service";

  private final BundleContext context;

  AbsentBundles(BundleContext context) {
    this.context = context;
  }

  static Origin originOf(Bundle bundle) {
    return new Origin(
        String.valueOf(bundle.getSymbolicName()), bundle.getVersion().toString());
  }

  List<Absent> find() {
    List<Absent> absent = new ArrayList<>();
    for (Bundle bundle : context.getBundles()) {
      BundleRevision revision = bundle.adapt(BundleRevision.class);
      for (PlugPoint point : PlugPoint.values()) {
        if (revision != null && declares(revision, point) && !offers(bundle, point)) {
          absent.add(explain(point.slot(), revision));
        }
      }
    }
    return absent;
  }

  private static boolean declares(BundleRevision revision, PlugPoint point) {
    return revision.getDeclaredCapabilities(SERVICES).stream()
        .anyMatch(
            service -> service.getAttributes().get(Constants.OBJECTCLASS) instanceof List<?> types
                && types.contains(point.type.getName()));
  }

  /** Only a service that the engine has taken counts: a component may have failed to start. */
  private boolean offers(Bundle bundle, PlugPoint point) {
    var used = context.getBundle().getServicesInUse();
    return used != null
        && Arrays.stream(used)
            .anyMatch(service -> bundle.equals(service.getBundle())
                && List.of((String[]) service.getProperty(Constants.OBJECTCLASS))
                    .contains(point.type.getName()));
  }

  private Absent explain(String slot, BundleRevision revision) {
    Bundle bundle = revision.getBundle();
    String name = revision.getDeclaredCapabilities(Plugin.NAMESPACE).stream()
        .map(BundleCapability::getAttributes)
        .filter(attributes -> slot.equals(attributes.get(Plugin.NAMESPACE)))
        .map(attributes -> String.valueOf(attributes.get("name")))
        .findFirst()
        .orElse("");
    Origin origin = originOf(bundle);
    if (bundle.getState() == Bundle.ACTIVE) {
      return new Absent(slot, name, origin, "failed", "its component did not start; see the log");
    }
    String unmet = bundle.getState() == Bundle.INSTALLED ? unmetRequirements(revision) : "";
    return unmet.isEmpty()
        ? new Absent(slot, name, origin, "stopped", "start bundle " + bundle.getBundleId())
        : new Absent(slot, name, origin, "unresolved", "nothing provides " + unmet);
  }

  private String unmetRequirements(BundleRevision revision) {
    FrameworkWiring wiring =
        context.getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
    return revision.getDeclaredRequirements(null).stream()
        .filter(requirement ->
            isMandatory(requirement) && wiring.findProviders(requirement).isEmpty())
        .map(AbsentBundles::describe)
        .collect(joining("; "));
  }

  private static boolean isMandatory(BundleRequirement requirement) {
    Map<String, String> directives = requirement.getDirectives();
    return directives.getOrDefault("resolution", "mandatory").equals("mandatory")
        && directives.getOrDefault("effective", "resolve").equals("resolve");
  }

  /** Spells the usual filter of an import as a package and a range. */
  private static String describe(BundleRequirement requirement) {
    return requirement
        .getDirectives()
        .getOrDefault("filter", requirement.getNamespace())
        .replaceFirst(
            "^\\(&\\(osgi.wiring.package=(.*)\\)\\(version>=(.*)\\)\\(!\\(version>=(.*)\\)\\)\\)$",
            "package $1 in [$2,$3)")
        .replaceFirst("^\\(osgi.wiring.package=(.*)\\)$", "package $1");
  }
}
