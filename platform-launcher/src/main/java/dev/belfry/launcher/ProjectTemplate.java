package dev.belfry.launcher;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Writes the Maven project of {@code belfry new-plugin}. Its sources are those of an example or a
 * built-in plugin, under the new name, so they are as well tested as that is.
 */
final class ProjectTemplate {
  /**
   * What one kind of project is made from.
   *
   * @param name what the original calls its plugin and its settings
   * @param library the artifact that it compiles against
   */
  private record Original(String packageName, String name, String library) {}

  private static final Map<String, Original> KINDS = Map.of(
      "queue", new Original("com.example.pagemap", "pagemap", "belfry-spi"),
      "registry", new Original("dev.belfry.registry.direct", "direct", "belfry-spi"),
      "index", new Original("dev.belfry.index.memory", "memory", "belfry-spi"),
      "scan", new Original("dev.belfry.scan.partition", "partition", "belfry-spi"),
      "function", new Original("com.example.slug", "slug", "belfry-sql-spi"),
      "application", new Original("com.example.audit", "audit", "belfry-api"));

  private final String kind;
  private final Original original;
  private final Path folder;
  private final String name;

  ProjectTemplate(String kind, Path folder) {
    Original known = KINDS.get(kind);
    if (known == null) {
      throw LaunchFailure.usage(
          "\"%s\" is not one of %s".formatted(kind, new TreeSet<>(KINDS.keySet())));
    }
    this.kind = kind;
    this.original = known;
    this.folder = folder;
    this.name = String.valueOf(folder.getFileName()).toLowerCase(Locale.ROOT);
    if (!name.matches("[a-z][a-z0-9_-]*") || !isPackageName("com.example." + identifier())) {
      throw LaunchFailure.usage(
          "the folder names the project, so it is letters, digits, - and _ and no keyword of Java, not \"%s\""
              .formatted(name));
    }
  }

  /** Returns what to tell the user. */
  String write() {
    try (FileSystem jar = FileSystems.newFileSystem(Installation.launcherJar())) {
      if (Files.isRegularFile(folder) || !PrivateFiles.list(folder, "*").isEmpty()) {
        throw new LaunchFailure(folder + " is not empty. Name a new or empty folder.");
      }
      Path templates = jar.getPath("META-INF/templates");
      write(
          "pom.xml",
          Files.readString(templates.resolve("pom.xml"))
              .replace("{name}", name)
              .replace("{library}", original.library())
              .replace(
                  "{version}", Jars.header(Installation.launcherJar(), "Implementation-Version")));
      Path sources = templates.resolve(kind);
      try (Stream<Path> files = Files.walk(sources)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          String path = sources
              .relativize(file)
              .toString()
              .replace(original.packageName().replace('.', '/'), "com/example/" + identifier());
          write("src/" + path, renamed(Files.readString(file)));
        }
      }
    } catch (IOException e) {
      throw new LaunchFailure("cannot write " + folder, e);
    }
    return """
        Wrote the %s project %s. Build it, and deploy it to a running server:
          mvn -f %s package
          belfry attach -c 'plugin:install %s'""".formatted(kind, name, folder, folder.resolve("target").resolve(name + ".jar"));
  }

  private String renamed(String source) {
    String old = original.name();
    return source
        .replace(original.packageName(), "com.example." + identifier())
        .replace('"' + old + '"', '"' + name + '"')
        .replace("{@code " + old + "}", "{@code " + name + "}")
        .replaceAll("(belfry|example)\\." + old + "_", "example." + identifier() + "_");
  }

  private static boolean isPackageName(String name) {
    try {
      var unused = ModuleDescriptor.newModule("project").exports(name);
      return true;
    } catch (IllegalArgumentException keyword) {
      return false;
    }
  }

  private String identifier() {
    return name.replace('-', '_');
  }

  private void write(String path, String text) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
