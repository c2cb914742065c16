package dev.belfry.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** One page of the manual, parsed. */
record Page(Path file, String text, Node document) {
  /** A fenced block, with its page and line as its name. */
  record Example(String name, String code) {}

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(read(Launch.CHECKOUT.resolve("README.md"))));
    try (Stream<Path> files = Files.list(Launch.CHECKOUT.resolve("docs"))) {
      for (Path file : files.filter(f -> f.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(file));
      }
    }
    return pages;
  }

  static Page read(Path file) throws IOException {
    String text = Files.readString(file);
    Parser parser =
        Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    return new Page(file, text, parser.parse(text));
  }

  /** The blocks whose fence names this language and nothing else, so not those marked norun. */
  List<Example> examples(String language) {
    return find(FencedCodeBlock.class)
        .filter(block -> block.getInfo().equals(language))
        .map(block -> new Example(
            this + ":" + (block.getSourceSpans().get(0).getLineIndex() + 1), block.getLiteral()))
        .toList();
  }

  List<String> links() {
    return Stream.concat(
            find(Link.class).map(Link::getDestination),
            find(Image.class).map(Image::getDestination))
        .toList();
  }

  /** As GitHub derives them from the headings. */
  List<String> anchors() {
    return find(Heading.class)
        .map(heading -> TextContentRenderer.builder().build().render(heading).strip())
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }

  private <N extends Node> Stream<N> find(Class<N> type) {
    return withDescendants(document).filter(type::isInstance).map(type::cast);
  }

  private static Stream<Node> withDescendants(Node node) {
    return Stream.concat(
        Stream.of(node),
        Stream.iterate(node.getFirstChild(), child -> child != null, Node::getNext)
            .flatMap(Page::withDescendants));
  }
}
