/** Runs commands in a process that is warm already, while their store has been started. */
package io.cistern.cli.warm;
