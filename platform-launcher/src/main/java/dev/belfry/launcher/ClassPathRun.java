package dev.belfry.launcher;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;

/**
 * A run without Felix, in a third of the time. The start script chooses it for commands that only
 * work on data, and then puts the jars on the class path, where the JVM can archive their lambdas.
 */
final class ClassPathRun implements Stoppable {
  private final FutureTask<ToIntBiFunction<AutoCloseable, Map<String, Object>>> shell =
      new FutureTask<>(() -> create("dev.belfry.shell.gogo.ClassPathShell"));

  private final Path data;
  private final AutoCloseable engine;

  /** Opens the engine, while another thread loads the shell. */
  ClassPathRun(Path data) {
    this.data = data;
    Thread loader = new Thread(shell, "belfry-shell-loader");
    loader.setDaemon(true);
    loader.start();
    Function<Path, AutoCloseable> opener = create("dev.belfry.engine.LauncherEngine");
    try {
      engine = opener.apply(data);
    } catch (RuntimeException e) {
      throw new LaunchFailure(String.valueOf(e.getMessage()));
    }
  }

  static boolean isChosen() {
    return "false".equals(System.getProperty("belfry.felix"));
  }

  /** Returns the exit status. */
  int run(Map<String, Object> request) {
    Path deploy = data.resolve("deploy");
    try {
      PrivateFiles.createFolders(deploy);
      return shell.get().applyAsInt(engine, request);
    } catch (IOException e) {
      throw new LaunchFailure("cannot create the folder " + deploy, e);
    } catch (ExecutionException | InterruptedException e) {
      throw new LaunchFailure("the shell did not start", e);
    }
  }

  @Override
  public boolean stop(PrintStream err) {
    try {
      engine.close();
      return true;
    } catch (Exception e) {
      err.println("belfry: could not stop cleanly: " + e);
      return false;
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // the name is the contract
  private static <T> T create(String className) {
    try {
      return (T) Class.forName(className).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LaunchFailure("cannot load " + className, e);
    }
  }
}
