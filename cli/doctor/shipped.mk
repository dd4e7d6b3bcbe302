# `muster doctor` compares a cluster with what `kubectl apply -k deploy` installs, so that is built in.

SHIPPED := $(addprefix deploy/,$(shell sed -n 's/^- \(.*\.yaml\)$$/\1/p' deploy/kustomization.yaml))

$(BUILD)/generated/shipped.c: $(SHIPPED) deploy/kustomization.yaml cli/doctor/shipped.mk
	@mkdir -p $(@D)
	@{ echo 'const unsigned char shipped_yaml[] = {'; \
	   for file in $(SHIPPED); do printf '\n---\n'; cat "$$file"; done | \
	       od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; \
	   echo '0};'; } >$@

$(LIBRARY): $(call objects,$(BUILD)/generated/shipped.c)
