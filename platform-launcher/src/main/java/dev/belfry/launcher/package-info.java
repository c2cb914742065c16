/**
 * Boots Apache Felix for the {@code belfry} command. It sees no Belfry class, so it speaks to the
 * bundles in JDK and OSGi types alone.
 *
 * <h2>Adding a bundle</h2>
 *
 * Add it, and each library that it needs, to this module's pom with scope {@code runtime}, and give
 * each a line in {@code bundles.list}. The listed bundles are installed. The stages then start in
 * this order, and stop in the reverse one:
 *
 * <ul>
 *   <li>{@code library}: never started, only resolved when another bundle needs it.
 *   <li>{@code shell}: always, also for {@code attach}, which opens no data directory.
 *   <li>{@code plugin}, {@code deploy} and {@code engine}: whenever a data directory is opened.
 *   <li>{@code service}: the same, once the engine is open.
 *   <li>{@code serve}: only for {@code belfry serve}.
 *   <li>{@code console}: the same, once those servers are open. It is not installed before.
 * </ul>
 *
 * A jar that belongs on the class path instead is named in the pom's {@code launcher.libraries}.
 * Framework properties are set in {@code FrameworkProperties}. A library of the engine, SQL or the
 * shell is also named in {@code start.sh}, for the runs that do without Felix
 * ({@code ClassPathRun}).
 *
 * <h2>What lasts</h2>
 *
 * Felix's cache is temporary. What an operator installs lasts as a jar in {@code deploy}; stops,
 * configurations and the versions to roll back to are in {@code belfry.container}. All of it is
 * read before the engine opens, and written only after, when this process holds the directory.
 *
 * <h2>What a bundle can rely on</h2>
 *
 * <ul>
 *   <li>The framework property {@code belfry.data} is the data directory.
 *   <li>{@code Belfry.settings()} holds every given setting, whoever declares it. {@code --port} is
 *       {@code belfry.port} and {@code --console-port} is {@code belfry.console_port}.
 *   <li>A key that nobody declares is refused. A plugin declares its keys in
 *       {@code Plugin.settings()}. Any other bundle keeps them as public static {@code Setting}
 *       fields of one class, and marks it {@code @Header(name = "Belfry-Settings", value =
 *       "${@class}")}. A static {@code check(Settings)} there can refuse an operator's change.
 *   <li>A bundle that cannot start, say on a taken port, registers its {@code BelfryException} as a
 *       service, with the message as {@code service.description}. The launcher prints that line and
 *       exits with status 1.
 *   <li>SLF4J prints one line to standard error: from INFO up under {@code serve}, otherwise from
 *       WARNING up. {@code -Dbelfry.debug=true} adds stack traces.
 * </ul>
 */
@NullMarked
package dev.belfry.launcher;

import org.jspecify.annotations.NullMarked;
