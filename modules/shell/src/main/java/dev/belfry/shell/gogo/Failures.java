package dev.belfry.shell.gogo;

import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.Values;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.ExecutionException;
import org.apache.felix.gogo.jline.Shell;
import org.apache.felix.gogo.runtime.CommandNotFoundException;
import org.apache.felix.gogo.runtime.Pipe;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Job;
import org.apache.felix.service.command.Process;

/** Finds the failures that Gogo passes over, and words those that it throws. */
final class Failures {
  private Failures() {}

  /** One line, without a class name unless the failure is a bug. */
  static String describe(Throwable failure, CommandSession session) {
    if ((failure instanceof ExecutionException || failure instanceof InvocationTargetException)
        && failure.getCause() != null) {
      return describe(failure.getCause(), session);
    }
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof CommandNotFoundException unknown) {
      String nearest = Suggestions.nearest(unknown.getCommand(), Shell.getCommands(session));
      message = "there is no command %s.%s"
          .formatted(
              Values.quote(unknown.getCommand()), nearest.isEmpty() ? " See help." : nearest);
    } else if (failure instanceof SyntaxError || failure instanceof EOFException) {
      message = "syntax error: " + message
          + (message.endsWith("quote: '") ? ". An apostrophe is written \\' outside quotes." : "");
    } else if (failure instanceof IOException io) {
      message = ShellFailure.describe(io);
    } else if (failure instanceof InterruptedException) {
      message = "cancelled";
    } else if (!(failure instanceof ShellFailure || failure instanceof IllegalArgumentException)) {
      message = failure.toString();
    }
    return Values.escape(message);
  }

  /** Whether a stage of a finished job has set an exit status, as {@code cat} and its kind do. */
  static boolean hasErrorStatus(Job job) {
    try {
      // Gogo lets a command set its status, but tells only that of a pipe's last stage.
      Field status = Pipe.class.getDeclaredField("error");
      status.setAccessible(true);
      for (Process stage : job.processes()) {
        if (status.getInt(stage) != 0) {
          return true;
        }
      }
      return false;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of Gogo keeps no status in its pipes", e);
    }
  }
}
