#!/usr/bin/env bash
# What German über- does to a verb. Usage: examples/ueber.sh DATA_FOLDER OUTPUT_FOLDER
# docs/norms.md lists the files that DATA_FOLDER must hold, and has the results.
set -euo pipefail
data=$1 output=$2

gek load "$data/corpora/de" --kb ueber --window 5
gek norms load "$data/norms/GermanVAD.tsv" --name german-vad --kb ueber
gek norms load "$data/norms/histemo.tsv" --name histemo --kb ueber --column valence=2 --column arousal=3
gek norms load "$data/norms/Grandy-2020-EmotionImageability.tsv" --name grandy --kb ueber \
  --column imageability=GERMAN_IMAGEABILITY_MEAN_YOUNG,GERMAN_IMAGEABILITY_MEAN_OLD
gek norms load "$data"/norms/SentiWS_v2.0_*.txt --name sentiws --kb ueber

pairs=("$data/derivation/ueber_verbs.tsv" --kb ueber --pos verb --input lemmas)
for norms in german-vad histemo; do
  gek shift "${pairs[@]}" --norms "$norms,grandy,sentiws" --regress -o "$output/$norms"
done
