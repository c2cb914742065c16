package dev.belfry.api;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits the text of a stored array, which is well formed and has no idle spaces. */
final class ArrayText {
  private final String text;
  private int at;

  private ArrayText(String text) {
    this.text = text;
    this.at = text.indexOf('{'); // any bounds come first
  }

  static List<@Nullable Object> split(String text) {
    return new ArrayText(text).readList();
  }

  private List<@Nullable Object> readList() {
    List<@Nullable Object> items = new ArrayList<>();
    at++;
    while (text.charAt(at) != '}') {
      char first = text.charAt(at);
      items.add(first == '{' ? readList() : first == '"' ? readQuoted() : readBare());
      at += text.charAt(at) == ',' ? 1 : 0;
    }
    at++;
    return items;
  }

  private String readQuoted() {
    StringBuilder item = new StringBuilder();
    for (at++; text.charAt(at) != '"'; at++) {
      at += text.charAt(at) == '\\' ? 1 : 0;
      item.append(text.charAt(at));
    }
    at++;
    return item.toString();
  }

  private @Nullable String readBare() {
    int start = at;
    while (text.charAt(at) != ',' && text.charAt(at) != '}') {
      at++;
    }
    String item = text.substring(start, at);
    return item.equals("NULL") ? null : item;
  }
}
