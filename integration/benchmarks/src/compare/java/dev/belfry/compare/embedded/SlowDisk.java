package dev.belfry.compare.embedded;

import com.google.common.reflect.Reflection;
import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.engine.Engine;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** Real files whose every flush takes longer. */
final class SlowDisk {
  private SlowDisk() {}

  static Belfry open(Path directory, int flushMillis) throws IOException {
    Plugins plugins = Plugins.of();
    for (PlugPoint point : PlugPoint.values()) {
      ServiceLoader.load(point.type).forEach(plugins::add);
    }
    Directory disk = slow(Directory.class, Directory.of(directory), flushMillis);
    return Engine.open(disk, Settings.defaults(), plugins);
  }

  private static <T> T slow(Class<T> type, T real, int flushMillis) {
    return Reflection.newProxy(type, (proxy, method, arguments) -> {
      if (method.getName().equals("flush")) {
        Thread.sleep(flushMillis);
      }
      Object result;
      try {
        result = method.invoke(real, arguments);
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
      if (result instanceof Directory child) {
        return slow(Directory.class, child, flushMillis);
      }
      return result instanceof DiskFile file ? slow(DiskFile.class, file, flushMillis) : result;
    });
  }
}
