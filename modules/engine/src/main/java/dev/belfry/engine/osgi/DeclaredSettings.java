package dev.belfry.engine.osgi;

import dev.belfry.engine.settings.SettingSources.Declaration;
import dev.belfry.engine.settings.SettingsClass;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the settings that bundles declare, whether or not they have been started. */
final class DeclaredSettings {
  private static final Logger LOG = LoggerFactory.getLogger(DeclaredSettings.class);

  private DeclaredSettings() {}

  static List<Declaration> ofAll(BundleContext context) {
    return Arrays.stream(context.getBundles())
        .flatMap(bundle -> of(bundle).stream())
        .toList();
  }

  static Optional<Declaration> of(Bundle bundle) {
    String name = bundle.getHeaders("").get(SettingsClass.HEADER);
    if (name == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(SettingsClass.read(bundle.loadClass(name)));
    } catch (ReflectiveOperationException | LinkageError | IllegalStateException e) {
      LOG.debug("cannot read the settings of {}, which does not resolve", bundle, e);
      return Optional.empty();
    }
  }
}
