/** Gogo commands, the prompt, the remote shell, and CSV import and export. It exports nothing. */
module dev.belfry.shell {
  requires dev.belfry.api;
  requires dev.belfry.sql;
  requires com.fasterxml.jackson.core;
  requires com.ibm.icu;
  requires de.siegmar.fastcsv;
  requires info.picocli;
  requires org.apache.felix.gogo.jline;
  requires org.apache.felix.gogo.runtime;
  requires org.jline;
  requires org.slf4j;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;
  requires static osgi.core;

  opens dev.belfry.shell.command to
      info.picocli;
}
