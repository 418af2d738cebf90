/** The plug-in that lets a datastream read tables of MySQL and MariaDB. */
package io.cistern.mysql;
