  # Takes in what the last wave did, settles the steps that call nothing, and finds those that can run now.
  - name: Settle the steps
    ansible.builtin.set_fact:
      scarpia_books: >-
        {%- set marks, cells = dict(scarpia_books.marks), dict(scarpia_books.cells) -%}
        {%- set errors, pauses = scarpia_books.errors | list, [0] -%}
        {%- for job in scarpia_books.due | default([]) -%}
        {%-   set run = hostvars[job.host].scarpia_run | default({'marks': [], 'writes': {}, 'failed': none}) -%}
        {%-   set _ = cells.update(run.writes) -%}
        {%-   for mark in run.marks + ['begun ' ~ job.step] + ([job.step] if run.failed is none else []) -%}
        {%-     set _ = marks.update({mark: 0}) -%}
        {%-   endfor -%}
        {%-   set _ = errors.extend([] if run.failed is none else [run.error]) -%}
        {%- endfor -%}
        {%- set due = [] -%}
        {%- for it in scarpia_plan.rounds[scarpia_round] if it.after | reject('in', marks) | list == [] -%}
        {%-   if 'host' in it -%}
        {%-     set _ = due.append(it) -%}
        {%-   elif 'batch' in it -%}
        {%-     set failed = it.batch | map('reject', 'in', marks) | map('list') | select | list | length -%}
        {%-     set failed = failed + (marks[it.after[0]] if it.after else 0) -%}
        {%-     if failed <= it.max_failures -%}
        {%-       set _ = marks.update({it.step: failed}) -%}
        {%-       set _ = pauses.append(it.pause_ms) -%}
        {%-     endif -%}
        {%-   else -%}
        {%-     set _ = marks.update({it.step: 0}) -%}
        {%-   endif -%}
        {%- endfor -%}
        {{- {'marks': marks, 'cells': cells, 'errors': errors, 'due': due, 'pause_ms': pauses | max} -}}
    no_log: true
  - name: Write the snapshot
    ansible.builtin.copy:
      dest: "{{ scarpia_snapshot_path }}"
      content: "{{ scarpia_document ~ (scarpia_state | to_json(indent=2, sort_keys=true) | indent(2)) ~ '\n}\n' }}"
    diff: false
    changed_when: false
    vars:
      scarpia_state: >-
        {%- set state, marks, cells = {}, scarpia_books.marks, scarpia_books.cells -%}
        {%- for it in scarpia_plan.records
              if (not it.when or it.when | select('in', marks) | list) and not it.unless | select('in', marks) | list -%}
        {%-   set parts = [state.get(it.key, {}), it.fields] -%}
        {%-   for cell, path in it.cells if cells.get(cell) is not none -%}
        {%-     set part = namespace(value=cells[cell]) -%}
        {%-     for key in path | reverse -%}
        {%-       set part.value = {key: part.value} -%}
        {%-     endfor -%}
        {%-     set _ = parts.append(part.value) -%}
        {%-   endfor -%}
        {%-   set _ = state.update({it.key: parts | combine(recursive=true, list_merge='append_rp')}) -%}
        {%- endfor -%}
        {{- dict(state.items() | selectattr(1)) -}}
  - name: Pause between batches
    ansible.builtin.command:
      argv: [sleep, "{{ '%.3f' | format(scarpia_books.pause_ms / 1000) }}"]
    when: scarpia_books.pause_ms > 0 and scarpia_books.due | length > 0
    changed_when: false
  # Ansible runs hosts side by side, so each step becomes one.
  - name: Line up the steps
    ansible.builtin.add_host:
      name: "{{ item }}"
      groups: "scarpia_round_{{ scarpia_round }}"
    loop: "{{ scarpia_books.due | map(attribute='host') | list }}"
    changed_when: false
