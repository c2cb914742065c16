@echo off
rem Runs Belfry. JAVA_HOME chooses the JDK, and JAVA_OPTS reaches the JVM.
setlocal
set "BELFRY_JAVA=java"
if defined JAVA_HOME set "BELFRY_JAVA=%JAVA_HOME%\bin\java"
"%BELFRY_JAVA%" "@%~dp0jvm.options" %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.belfry.launcher.Main %*
exit /b %ERRORLEVEL%
