/**
 * The {@code cistern} command. This package is the frame: shared options, output, errors and exit
 * statuses. The commands are in a package for each area, and only parse, call and print.
 */
package io.cistern.cli;
