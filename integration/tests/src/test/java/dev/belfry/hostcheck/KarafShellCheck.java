package dev.belfry.hostcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** Runs Belfry's commands in Karaf's own shell, whose API no other host has. */
final class KarafShellCheck {
  private static final String SESSIONS = "org.apache.karaf.shell.api.console.SessionFactory";

  private KarafShellCheck() {}

  static void runIfKaraf(BundleContext context) throws Exception {
    ServiceReference<?>[] found = context.getAllServiceReferences(SESSIONS, null);
    if (found == null) {
      return;
    }
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(screen, true, UTF_8);
    Method create = found[0]
        .getBundle()
        .loadClass(SESSIONS)
        .getMethod("create", InputStream.class, PrintStream.class, PrintStream.class);
    Object session =
        create.invoke(context.getService(found[0]), InputStream.nullInputStream(), out, out);
    Method execute = create.getReturnType().getMethod("execute", CharSequence.class);
    execute.invoke(session, "belfry:sql \"SELECT upper('commands in karaf')\"");
    System.out.println(screen.toString(UTF_8));
  }
}
