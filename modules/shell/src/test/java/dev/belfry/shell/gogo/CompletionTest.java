package dev.belfry.shell.gogo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.shell.output.Format;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.felix.gogo.jline.Parser;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;
import org.jline.reader.Candidate;
import org.jline.reader.Parser.ParseContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Tab offers. */
class CompletionTest {

  @Test
  void offersChannelsThatAreRetainedOrListenedToOnceEach(@TempDir Path folder) {
    CommandProcessorImpl processor = new CommandProcessorImpl();
    OutputStream nowhere = OutputStream.nullOutputStream();
    try (Belfry belfry = Belfry.open(folder);
        Interpreter shell = new Interpreter(
            processor,
            () -> belfry,
            new Interpreter.Streams(InputStream.nullInputStream(), nowhere, nowhere, false),
            folder,
            Format.TABLE);
        Listener listener = belfry.database("belfry").listen("heard", "both")) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(Channel.of("kept"));
      db.createIfAbsent(Channel.of("both"));
      belfry.createDatabase("other").createIfAbsent(Channel.of("elsewhere"));

      String line = "notify:send e";
      List<Candidate> offered = new ArrayList<>();
      new Completion(shell)
          .complete(null, new Parser().parse(line, line.length(), ParseContext.COMPLETE), offered);
      assertThat(offered).map(Candidate::value).containsExactly("both", "heard", "kept");
    } finally {
      processor.stop();
    }
  }
}
