package dev.belfry.pgwire;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plays one scenario file, in the format of {@code scenarios/README.md}. */
final class Scenario {
  private static final Pattern WITH_SQL =
      Pattern.compile("(\\w+)(?: (types|blocks|starts))?: (.*)");
  private static final Pattern BARE =
      Pattern.compile("([\\w,]+) (receives|waits|resumes|closes|connects)(?: (\\w+))?");
  private static final Pattern REPEAT = Pattern.compile("<<(.+?)\\*(\\d+)>>");
  private static final Pattern SUMMARY = Pattern.compile("(\\d+) notifications, hash \\w+");

  private record Step(
      int line, String name, String verb, StringBuilder text, List<String> expected) {
    String sql() {
      return REPEAT.matcher(text).replaceAll(Step::repeated);
    }

    private static String repeated(MatchResult match) {
      return Matcher.quoteReplacement(match.group(1).repeat(Integer.parseInt(match.group(2))));
    }
  }

  private final Served served;
  private final String setup;
  private final Map<String, Actor> actors = new LinkedHashMap<>();
  private final Map<Integer, String> senders = new HashMap<>();

  private Scenario(Served served, String setup) {
    this.served = served;
    this.setup = setup;
  }

  /** {@code setup} is run on every connection. */
  static void play(Path file, Served served, String setup) throws IOException {
    List<Step> steps = parse(file);
    assertThat(steps).isNotEmpty();
    Scenario scenario = new Scenario(served, setup);
    try {
      for (Step step : steps) {
        if (!step.name.equals("cleanup")) {
          assertThat(scenario.perform(step))
              .as("%s, line %d: %s", file, step.line, step.text)
              .isEqualTo(step.expected);
        }
      }
      for (Actor actor : scenario.actors.values()) {
        assertThat(actor.receive(0, scenario.senders)).as("left unclaimed").isEmpty();
      }
    } finally {
      for (Actor actor : scenario.actors.values()) {
        actor.leave();
      }
      Actor cleaner = new Actor(served.gateway.port(), "belfry");
      for (Step step : steps) {
        if (step.name.equals("cleanup")) {
          cleaner.must(step.sql());
        }
      }
      cleaner.leave();
    }
  }

  private static List<Step> parse(Path file) throws IOException {
    List<Step> steps = new ArrayList<>();
    int number = 0;
    for (String line : Splitter.on('\n').split(Files.readString(file))) {
      number++;
      if (line.startsWith("> ")) {
        steps.get(steps.size() - 1).expected.add(line.substring(2));
      } else if (line.startsWith(" ")) {
        steps.get(steps.size() - 1).text.append('\n').append(line);
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        Matcher step = WITH_SQL.matcher(line);
        if (!step.matches()) {
          step = BARE.matcher(line);
          assertThat(step.matches()).as("%s, line %d is a step", file, number).isTrue();
        }
        steps.add(new Step(
            number,
            step.group(1),
            step.group(2) == null ? "runs" : step.group(2),
            new StringBuilder(step.group(3) == null ? "" : step.group(3)),
            new ArrayList<>()));
      }
    }
    return steps;
  }

  private Actor actor(String name, String database) throws IOException {
    if (!actors.containsKey(name)) {
      Actor actor = new Actor(served.gateway.port(), database);
      actors.put(name, actor);
      senders.put(actor.processId(), name);
      actor.must(setup);
    }
    return actors.get(name);
  }

  private List<String> perform(Step step) throws IOException {
    if (step.verb.equals("resumes")) {
      List<List<String>> answers = new ArrayList<>();
      for (String name : Splitter.on(',').split(step.name)) {
        answers.add(actors.get(name).finish(false));
      }
      answers.sort(Comparator.comparing(lines -> String.join("\n", lines)));
      return answers.stream().flatMap(List::stream).toList();
    }
    Actor actor = actor(step.name, step.verb.equals("connects") ? step.sql() : "belfry");
    switch (step.verb) {
      case "runs", "types" -> {
        return actor.start(step.sql()).finish(step.verb.equals("types"));
      }
      case "receives" -> {
        List<String> heard = actor.receive(notificationsIn(step.expected), senders);
        return heard.isEmpty() ? List.of("(nothing)") : heard;
      }
      case "closes" -> {
        List<String> unclaimed = actor.receive(0, senders);
        actors.remove(step.name).leave();
        return unclaimed;
      }
      case "starts" -> actor.start(step.sql());
      case "blocks" -> awaitBlocked(actor.start(step.sql()));
      case "waits" -> awaitBlocked(actor);
      default -> assertThat(step.verb).isEqualTo("connects");
    }
    return List.of();
  }

  /** Silence alone would not show that the statement has got as far as its lock. */
  private void awaitBlocked(Actor actor) throws IOException {
    awaitOrFail(
        "the statement waits for a lock",
        () -> served.blockedSessions().contains(actor.processId()));
    actor.checkUnanswered();
  }

  private static int notificationsIn(List<String> expected) {
    Matcher summary = SUMMARY.matcher(String.join("", expected));
    return summary.matches()
        ? Integer.parseInt(summary.group(1))
        : expected.size() - (expected.contains("(nothing)") ? 1 : 0);
  }
}
