#!/bin/sh
echo weighed
