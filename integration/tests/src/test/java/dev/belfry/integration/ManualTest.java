package dev.belfry.integration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the manual and the BOM name exists, and what exists is named. */
class ManualTest {
  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    for (Page page : Page.all()) {
      for (String link : page.links()) {
        if (link.contains("://")) {
          continue;
        }
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        assertThat(target).as("%s links to %s", page, link).exists();
        if (parts.length == 2) {
          assertThat(Page.read(target).anchors())
              .as("%s links to %s", page, link)
              .contains(parts[1]);
        }
      }
    }
  }

  @Test
  void readmeListsEveryPage() throws IOException {
    List<Page> pages = Page.all();
    assertThat(pages.get(0).links())
        .containsAll(pages.stream().skip(1).map(page -> "docs/" + page).toList());
  }

  @Test
  void everySettingIsListedOnceWithItsDefault(@TempDir Path folder) throws Exception {
    Map<String, String> listed = new HashMap<>();
    for (Page page : Page.all()) {
      for (String table : matches("(?m)^\\| Setting \\| Default .*\n((?:\\|.*\n)+)", page.text())) {
        for (String row : table.lines().toList()) {
          String[] cells = row.split("\\|", -1);
          for (String key : matches("`(belfry\\.\\w+)`", cells[1])) {
            assertThat(listed.put(key, cells[2].strip()))
                .as("%s is listed twice", key)
                .isNull();
          }
        }
      }
    }
    String declared =
        Launch.run(folder, "--format", "json", "-c", "belfry:settings").success();
    for (JsonElement element : JsonParser.parseString(declared).getAsJsonArray()) {
      JsonObject setting = element.getAsJsonObject();
      String key = setting.get("name").getAsString();
      String value = setting.get("default").getAsString();
      String cell = listed.remove(key);
      assertThat(cell).as("the manual's row for %s", key).isNotNull();
      if (value.isEmpty()) {
        assertThat(cell).as("%s has no default", key).doesNotContain("`");
      } else if (!cell.contains("of the heap")) {
        assertThat(cell).as("the default of %s", key).isEqualTo("`%s`", value);
      }
    }
    assertThat(listed).as("settings that nothing declares").isEmpty();
  }

  @Test
  void mechanismsNameRealClassesAndTests() throws IOException {
    String page = Files.readString(Launch.CHECKOUT.resolve("docs/architecture.md"));
    String section =
        matches("(?s)\n## Where each mechanism lives\n(.*?)\n## ", page).get(0);
    Map<String, String> sources = new HashMap<>();
    List<String> names = matches("`(?:[a-z]+\\.)?([A-Z]\\w+(?:\\.\\w+)?)`", section);
    List<String> files =
        names.stream().map(name -> name.split("\\.", 2)[0] + ".java").toList();
    for (String group : List.of("modules", "plugins-nbtree", "plugins-notify")) {
      try (Stream<Path> all = Files.walk(Launch.CHECKOUT.resolve(group))) {
        for (Path file :
            all.filter(f -> files.contains(f.getFileName().toString())).toList()) {
          sources.merge(file.getFileName().toString(), Files.readString(file), String::concat);
        }
      }
    }
    assertThat(names).hasSizeGreaterThan(10).allSatisfy(name -> {
      String[] parts = name.split("\\.", 2);
      assertThat(sources.getOrDefault(parts[0] + ".java", "").contains(parts[parts.length - 1]))
          .as("%s exists", name)
          .isTrue();
    });
  }

  @Test
  void bomAndManualHaveEveryArtifactAtThisVersion() throws IOException {
    List<String> artifacts = new ArrayList<>();
    String root = Files.readString(Launch.CHECKOUT.resolve("pom.xml"));
    for (String module : matches("<module>((?:modules|plugins-).*)</module>", root)) {
      String pom = Files.readString(Launch.CHECKOUT.resolve(module).resolve("pom.xml"));
      artifacts.addAll(matches("(?m)^  <artifactId>(.*)<", pom));
    }
    String bom = Files.readString(Launch.CHECKOUT.resolve("modules/bom/pom.xml"));
    assertThat(matches("<artifactId>(.*)<", bom)).containsExactlyInAnyOrderElementsOf(artifacts);
    String manual = Page.all().stream().map(Page::text).collect(joining());
    assertThat(matches("<version>(\\d.*)<", bom + manual))
        .containsOnly(System.getProperty("belfry.version"));
  }

  /** The first group of each match. */
  static List<String> matches(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .toList();
  }
}
