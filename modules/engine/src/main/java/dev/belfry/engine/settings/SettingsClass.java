package dev.belfry.engine.settings;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.settings.SettingSources.Declaration;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a class whose public static fields are a jar's settings. It may have a static method
 * {@code check(Settings)}.
 */
public final class SettingsClass {
  /** The header by which a manifest names it. */
  public static final String HEADER = "Belfry-Settings";

  private SettingsClass() {}

  public static Declaration read(Class<?> holder) throws IllegalAccessException {
    List<Setting<?>> settings = new ArrayList<>();
    for (Field field : holder.getFields()) {
      if (Modifier.isStatic(field.getModifiers())
          && field.trySetAccessible()
          && field.get(null) instanceof Setting<?> setting) {
        settings.add(setting);
      }
    }
    return new Declaration(settings, wanted -> check(holder, wanted));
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
