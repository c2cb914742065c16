package dev.belfry.engine.osgi;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.settings.SettingSources.Declaration;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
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

  /**
   * Names a class whose public static fields are a bundle's settings. It may have a static method
   * {@code check(Settings)}.
   */
  private static final String HEADER = "Belfry-Settings";

  private DeclaredSettings() {}

  static List<Declaration> ofAll(BundleContext context) {
    return Arrays.stream(context.getBundles())
        .flatMap(bundle -> of(bundle).stream())
        .toList();
  }

  static Optional<Declaration> of(Bundle bundle) {
    String name = bundle.getHeaders("").get(HEADER);
    if (name == null) {
      return Optional.empty();
    }
    try {
      Class<?> holder = bundle.loadClass(name);
      List<Setting<?>> settings = new ArrayList<>();
      for (Field field : holder.getFields()) {
        if (Modifier.isStatic(field.getModifiers())
            && field.trySetAccessible()
            && field.get(null) instanceof Setting<?> setting) {
          settings.add(setting);
        }
      }
      return Optional.of(new Declaration(settings, wanted -> check(holder, wanted)));
    } catch (ReflectiveOperationException | LinkageError | IllegalStateException e) {
      LOG.debug("cannot read the settings of {}, which does not resolve", bundle, e);
      return Optional.empty();
    }
  }

  private static void check(Class<?> holder, Settings wanted) {
    try {
      Method check = holder.getDeclaredMethod("check", Settings.class);
      check.setAccessible(true);
      check.invoke(null, wanted);
    } catch (NoSuchMethodException optional) {
      // Each value has been parsed, and this bundle asks for no more.
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof BelfryException refusal
          ? refusal
          : new BelfryException(
              SqlState.INVALID_PARAMETER, holder.getName() + " refuses it: " + e.getCause(), e);
    }
  }
}
