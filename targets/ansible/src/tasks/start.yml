# On all hosts, so that no --limit can pass over it. It connects to none.
- name: Prepare
  hosts: all,localhost
  gather_facts: false
  any_errors_fatal: true
  tasks:
  # Earlier versions may take a value for a template.
  - name: Check the version of Ansible
    ansible.builtin.assert:
      that: ansible_version.full is version('2.19', '>=')
      fail_msg: This playbook needs ansible-core 2.19 or later.
      quiet: true
    run_once: true
  - name: Refuse to run in part
    ansible.builtin.fail:
      msg: This playbook runs as a whole, so not with --check, --limit or --tags.
    when: ansible_check_mode or ansible_limit is defined or 'all' not in ansible_run_tags or 'untagged' in ansible_skip_tags
    run_once: true
    tags: always
  # It is no target, so it never becomes another user. A variable from -e would overrule the first way to say so.
  - name: Add the host that keeps the books
    ansible.builtin.add_host:
      name: scarpia.control
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
      ansible_pipelining: true
      ansible_become: false
      ansible_become_user: "{{ lookup('ansible.builtin.pipe', 'id -un || id -u') }}"
      ansible_sudo_user: "{{ lookup('ansible.builtin.pipe', 'id -un || id -u') }}"
      scarpia_inventory: "{{ groups['all'] }}"
    changed_when: false
  - name: Add this machine as a target
    ansible.builtin.add_host:
      name: scarpia.local
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
    changed_when: false
  - name: Add a host with no settings of its own
    ansible.builtin.add_host:
      name: scarpia.plain
    changed_when: false

# A playbook that implements an operation needs this. The task that runs it would see its own, which is local.
- name: Find the default connection
  hosts: scarpia.plain
  gather_facts: false
  tasks:
  - name: Note it
    ansible.builtin.set_fact:
      scarpia_connection: "{{ ansible_connection }}"

- name: Check before anything runs
  hosts: scarpia.control
  gather_facts: false
  vars:
@DATA@
    # The filter `default` would also hide a variable that is set, but to something undefined.
    scarpia_set: "{{ query('ansible.builtin.varnames', '^scarpia_') }}"
    scarpia_plan: "{{ scarpia_plan_json | from_json }}"
    scarpia_given: >-
      {%- set given = namespace(all={}) -%}
      {%- for input in scarpia_plan.inputs -%}
      {%-   set text = lookup('ansible.builtin.env', input.variable, default=false) -%}
      {%-   if 'scarpia_inputs' in scarpia_set and input.name in scarpia_inputs -%}
      {%-     set given.all = given.all | combine({input.name: scarpia_inputs[input.name]}) -%}
      {%-   elif text is string -%}
      {%-     set given.all = given.all | combine({input.name: text}) -%}
      {%-   endif -%}
      {%- endfor -%}
      {{- given.all -}}
  tasks:
  - name: Find the snapshot and the package
    ansible.builtin.set_fact:
      scarpia_snapshot_path: >-
        {{ (scarpia_snapshot if 'scarpia_snapshot' in scarpia_set
            else scarpia_plan.snapshot or playbook_dir ~ '/snapshot.json') | realpath }}
      scarpia_package_path: >-
        {{ (scarpia_package if 'scarpia_package' in scarpia_set else scarpia_plan.package or playbook_dir) | realpath }}
      scarpia_sources:
        books: "{{ scarpia_books_py }}"
        playbook: "{{ scarpia_playbook_py }}"
        plugins: "{{ scarpia_plugins_py }}"
      # A lookup runs in a child of ansible-playbook.
      scarpia_process: >-
        {{ lookup('ansible.builtin.pipe', 'sed -n "s/^PPid://p" /proc/$PPID/status 2>/dev/null || ps -o ppid= -p $PPID') }}
  - name: Start
    no_log: true
    block:
    - name: Lock the snapshot
      ansible.builtin.command:
        argv: &python ["{{ ansible_playbook_python }}", -P, "-"]
        stdin: "{{ scarpia_books_py }}\nmain({{ scarpia_request | to_json | to_json }})"
      vars:
        scarpia_request:
          do: open
          snapshot: "{{ scarpia_snapshot_path }}"
          process: "{{ scarpia_process }}"
          plan: "{{ scarpia_plan_json }}"
          document: "{{ scarpia_document_json }}"
      register: scarpia_opened
      changed_when: false
    - name: Find the files, the machines and the inputs
      ansible.builtin.command:
        argv: *python
        stdin: "{{ scarpia_prepare_py }}\nmain({{ scarpia_request | to_json | to_json }})"
      vars:
        scarpia_request:
          plan: "{{ scarpia_plan_json }}"
          snapshot: "{{ scarpia_snapshot_path }}"
          package: "{{ scarpia_package_path }}"
          hosts: "{{ scarpia_hosts if 'scarpia_hosts' in scarpia_set else {} }}"
          inventory: "{{ scarpia_inventory }}"
          groups: "{{ groups }}"
          given: "{{ scarpia_given | list }}"
      register: scarpia_found
      changed_when: false
    - name: Start the books
      ansible.builtin.set_fact:
        scarpia_folder: "{{ (scarpia_opened.stdout | from_json).folder }}"
        scarpia_files: "{{ (scarpia_found.stdout | from_json).files }}"
        scarpia_machines: "{{ (scarpia_found.stdout | from_json).machines }}"
        scarpia_books:
          due: []
          errors: []
          cells: >-
            {{ scarpia_plan.cells | combine(scarpia_input_cells, {'package': (scarpia_found.stdout | from_json).package}) }}
    rescue:
    - name: Refuse to start
      ansible.builtin.fail:
        msg: "{{ ansible_failed_result.get('stderr_lines') or ansible_failed_result.msg.split('scarpia: ')[-1] }}"
      no_log: false
